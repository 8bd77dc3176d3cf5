// What this adds costs nothing where no spill code comes to use it: `ra` coalesces the copies with their phis, and
// `ssa-elim` removes the empty blocks.
#include "compiler/ra/spill/preparation.h"

#include <utility>

#include "compiler/analysis/edge_numbers.h"
#include "compiler/ir/edge_block.h"
#include "compiler/ir/edges.h"
#include "compiler/ra/spill/bank.h"

namespace aco::spill {
namespace {

/// SGPRs are spilled along the linear CFG, so their phis must follow it.
bool make_scalar_phis_linear(Program& program, Diagnostics& diagnostics) {
  for (const Block& block : program.blocks) {
    for (Instruction* phi : phis_of(block)) {
      if (!phi->is(Opcode::p_phi) || !phi->definition().is_sgpr()) continue;
      if (block.logical_preds != block.linear_preds) {
        diagnostics.error(phi->location(), "a phi of SGPRs must be a p_linear_phi where the two CFGs differ");
        return false;
      }
      phi->set_opcode(Opcode::p_linear_phi);
    }
  }
  return true;
}

/// Whether exactly the lanes that take the logical edge are active when the wave takes the linear one.
bool lanes_follow_wave(const Block& from, BlockId to) {
  return to <= from.id || (!from.is(BlockKind::Branch) && !from.instructions.back()->depends_on_exec());
}

void split_critical_edges(Program& program, Arena& scratch) {
  auto& blocks = program.blocks;
  const size_t count = blocks.size();
  ArenaVector<BlockInsertion> insertions(scratch);
  IdTable<BlockId, std::pair<BlockId, uint32_t>> logical_edges(scratch, count);  // The successor, and the number there.
  for (size_t index = 0; index < count; ++index) {
    const BlockId id(index);
    if (blocks[id].linear_preds.size() < 2 && phis_of(blocks[id]).empty() && !is_loop_header(blocks[id])) continue;
    for (uint32_t edge = 0; edge < blocks[id].logical_preds.size(); ++edge)
      logical_edges[blocks[id].logical_preds[edge]] = {id, edge};
    for (size_t edge = 0; edge < blocks[id].linear_preds.size(); ++edge) {
      const BlockId pred = blocks[id].linear_preds[edge];
      if (blocks[pred].linear_succs.size() < 2 || !pseudo_branch_of(blocks[pred])) continue;
      const bool is_logical = logical_edges[pred].first == id && lanes_follow_wave(blocks[pred], id);
      const BlockId middle = add_block_on_edge(program, pred, id, is_logical, blocks[id].line);
      std::ranges::replace(pseudo_branch_of(blocks[pred])->branch().targets, id, middle);
      blocks[id].linear_preds[edge] = middle;
      if (is_logical) blocks[id].logical_preds[logical_edges[pred].second] = middle;
      insertions.push_back({middle, BlockId(pred.index() + 1)});
    }
  }
  if (!insertions.empty()) insert_blocks(program, insertions, scratch);
}

/// Copies two kinds of operands at the end of their predecessors. An SGPR that feeds a phi of VGPRs would have to be in
/// a register there, however many there are. And the slot of a phi that feeds another phi of its block would be
/// overwritten before it is read.
void isolate_operands(Program& program, Arena& scratch) {
  IdTable<TempId, BlockId> phi_blocks(scratch, program.temp_count());
  for (const Block& block : program.blocks)
    for (const Instruction* phi : phis_of(block))
      if (phi->definition().is_temp()) phi_blocks[phi->definition().temp()] = block.id;

  const EdgeNumbers edges(program, scratch);
  InstructionList copies(scratch);
  Builder builder(program, copies);
  const auto isolate = [&](Instruction& phi, BlockId block, size_t edge) {
    const Definition result = phi.definition();
    const Operand source = phi.operand(edge);
    if (!source.is_temp() || source.temp() == result.temp() || result.reg_class().is_linear_vgpr()) return;
    if (source.is_vgpr() == result.is_vgpr() && phi_blocks[source.temp()] != block) return;
    const Definition copy(program.add_temp(result.reg_class()), result.reg_class());
    builder.set_origin(phi);
    builder.emit(Opcode::p_parallelcopy, {copy}, {Operand(source.temp(), source.reg_class())});
    phi.operand(edge) = Operand(copy);
  };
  for (Block& block : program.blocks) {
    for (const Cfg cfg : both_cfgs) {
      copies.clear();
      edges.for_each_exit(block, cfg, [&](BlockId successor, size_t edge) {
        for (Instruction* phi : phis_of(program.blocks[successor]))
          if (cfg_of(*phi) == cfg) isolate(*phi, successor, edge);
      });
      block.instructions.insert(block.instructions.begin() + tail_of(block, cfg), copies.begin(), copies.end());
    }
  }
}

}  // namespace

bool prepare_edges(Program& program, PassContext& context) {
  if (!make_scalar_phis_linear(program, context.diagnostics)) return false;
  split_critical_edges(program, context.scratch);
  isolate_operands(program, context.scratch);
  return true;
}

}  // namespace aco::spill
