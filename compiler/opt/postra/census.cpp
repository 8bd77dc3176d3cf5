#include "compiler/opt/postra/census.h"

#include "compiler/analysis/lane_moves.h"
#include "compiler/ir/opcode_set.h"
#include "compiler/opt/postra/rewrites.h"

namespace aco::postra {
namespace {

using enum Opcode;

constexpr OpcodeSet unnamed_accesses{
    s_movrels_b32,    s_movrels_b64,  s_movreld_b32, s_movreld_b64,    s_movrelsd_2_b32, v_movrels_b32, v_movreld_b32,
    v_movrelsd_2_b32, v_movrelsd_b32, v_swaprel_b32, s_set_gpr_idx_on, s_swappc_b64,     s_call_b64,    s_setpc_b64};

}  // namespace

Census::Census(const Program& program, Arena& scratch)
    : values(scratch, program.temp_count()), blocks(scratch, program.blocks.size()) {
  for (const Block& block : program.blocks) {
    bool has_lane_move = false;
    uint32_t position = 0;
    for (const Instruction* instruction : block.instructions) {
      ++position;
      if (instruction->is_pseudo() && instruction->operands().empty()) continue;
      count(*instruction);
      if (instruction->is(p_phi)) note_phi(*instruction, block);
      has_lane_move |= is_lane_move(*instruction);
      if (instruction->is_valu() ? has_lane_move : scalar_rewrite_for(*instruction) != nullptr)
        blocks[block.id].candidates_end = position;
    }
  }
}

void Census::count(const Instruction& instruction) {
  for (const Operand& operand : instruction.operands()) {
    if (operand.is_temp())
      ++values[operand.temp()].uses;
    else if (operand.has_reg())
      read_unnamed.add(operand.reg() == reg::vccz ? RegRange{reg::vcc, 8} : operand.range());
  }
  if (unnamed_accesses.contains(instruction.opcode())) names_all_accesses = false;

  // The text may leave out a last operand whose register the opcode fixes.
  if (instruction.info().operand_count <= instruction.operands().size()) return;
  const Place place = instruction.info().operands().back().place;
  if (place == Place::Scc) read_unnamed.add({reg::scc, 4});
  if (place == Place::Vcc) read_unnamed.add({reg::vcc, 8});
  if (place == Place::M0) read_unnamed.add({reg::m0, 4});
}

void Census::note_phi(const Instruction& phi, const Block& block) {
  for (size_t edge = 0; edge < phi.operands().size(); ++edge) {
    const Operand source = phi.operand(edge);
    if (source.is_constant() || (source.is_value() && source.reg() != phi.definition().reg()))
      blocks[block.logical_preds[edge]].gets_phi_copies = true;
  }
}

}  // namespace aco::postra
