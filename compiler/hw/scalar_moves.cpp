// Removes moves between scalar registers that the machine code can do without.
//
// Needs and leaves: machine code, whose waits and cures are yet to come.
//
// SSA gives each value registers of its own, so the parts of a vector that lives on are copied out of it, and exec is
// saved for restores that later passes drop. Here only registers count. From each move, a bounded search follows its
// block until the destination is dead. Liveness is computed only if some search gets as far as a branch.
#include "compiler/hw/scalar_moves.h"

#include <algorithm>
#include <optional>

#include "compiler/analysis/register_liveness.h"
#include "compiler/ir/opcode_set.h"

namespace aco {
namespace {

using enum Opcode;

constexpr size_t search_limit = 128;

/// They may read or write registers that they do not list.
constexpr OpcodeSet opaque{s_movrels_b32, s_movrels_b64, s_movreld_b32, s_movreld_b64, s_movrelsd_2_b32,
                           s_setpc_b64,   s_swappc_b64,  s_call_b64,    s_trap,        s_rfe_b64};

bool is_ordinary_sgpr(PhysReg reg, const Target& target) { return reg.index() < target.chip().addressable_sgprs; }

/// Whether the operand could name any other SGPRs.
bool is_free_operand(const Instruction& reader, size_t index) {
  const auto slots = reader.info().operands();
  if (reader.is_pseudo() || reader.format() == Format::Vopd || index >= slots.size()) return false;
  return slots[index].place == Place::Any || slots[index].place == Place::Sgpr || slots[index].place == Place::Scalar;
}

class MoveRemover {
public:
  MoveRemover(Program& program, PassContext& context)
      : program_(program),
        context_(context),
        reads_(context.scratch),
        gap_(&Instruction::create(context.scratch, s_nop, 0, 0, 0)) {}

  void run(Block& block) {
    InstructionList& list = block.instructions;
    bool has_gaps = false;
    for (size_t index = 0; index < list.size(); ++index) {
      const Instruction& move = *list[index];
      if ((!move.is(s_mov_b32) && !move.is(s_mov_b64)) || !move.operand(0).has_reg()) continue;
      if (move.operand(0).bytes() != move.definition().bytes()) continue;
      if (!forward(block, index) && (index == 0 || !write_directly(*list[index - 1], block, index))) continue;
      list[index] = gap_;
      has_gaps = true;
    }
    if (has_gaps) erase(list, gap_);
  }

private:
  /// Has the readers of the move's destination read its source, and returns whether that leaves the move unused.
  bool forward(const Block& block, size_t index) {
    const Instruction& move = *block.instructions[index];
    const RegRange to = move.definition().range();
    const RegRange from = move.operand(0).range();
    if (!is_ordinary_sgpr(to.first, program_.target)) return false;
    if (!collect_reads(block, index, to, is_ordinary_sgpr(from.first, program_.target) ? from : RegRange()))
      return false;
    if (!context_.allow_rewrite(reads_.empty() ? "dead-move" : "forward-move", move.location())) return false;
    for (Operand* read : reads_) {
      read->set_reg(from.first.plus_bytes(static_cast<int>(read->reg().address() - to.first.address())));
      read->set_temp({});
    }
    return true;
  }

  /// Has the instruction before the move write the move's destination, if nothing else reads its result.
  bool write_directly(Instruction& previous, const Block& block, size_t index) {
    const Instruction& move = *block.instructions[index];
    const RegRange from = move.operand(0).range();
    if (previous.format() != Format::Sop2 || previous.info().cost != CostClass::Salu) return false;
    if (previous.definition().range() != from || !is_ordinary_sgpr(from.first, program_.target)) return false;
    // The pair of an address is matched by `emit`.
    if (previous.is(p_constaddr_addlo) || previous.is(p_resumeaddr_addlo)) return false;
    if (!collect_reads(block, index, from, {}) || !context_.allow_rewrite("write-directly", move.location()))
      return false;
    previous.definition() = move.definition();
    return true;
  }

  /// Whether all that reads the present value of `range` after `index` could read `substitute`, which holds the same
  /// now, or is empty. If so, `reads_` has those operands.
  bool collect_reads(const Block& block, size_t index, RegRange range, RegRange substitute) {
    reads_.clear();
    ScalarSet live;
    live.add(range);
    const auto rest = std::span(block.instructions).subspan(index + 1);
    for (Instruction* next : rest.first(std::min(rest.size(), search_limit))) {
      if (opaque.contains(next->opcode())) return false;
      const bool ends_substitute = substitute.bytes != 0 && next->writes(substitute);
      for (size_t i = 0; i < next->operands().size(); ++i) {
        Operand& source = next->operand(i);
        if (!source.has_reg() || !source.range().overlaps(range) || !live.intersects(source.range())) continue;
        // Only the scalar ALU is sure to read its sources before it writes.
        if (substitute.bytes == 0 || (ends_substitute && !next->is_salu()) || !is_free_operand(*next, i)) return false;
        const PhysReg last = source.reg().plus_dwords(static_cast<int>(source.dwords()) - 1);
        if (!range.contains(source.range()) || !live.contains(source.reg()) || !live.contains(last)) return false;
        reads_.push_back(&source);
      }
      if (ends_substitute) substitute = {};
      for (const Definition result : next->definitions())
        if (result.range().overlaps(range)) live.remove(result.range());
      if (live.empty() || next->is(s_endpgm)) return true;
      if (next->is_branch() && meets(liveness().live_in(next->branch().targets[0]), live)) return false;
    }
    return rest.size() <= search_limit && !meets(liveness().live_out(block), live);
  }

  static bool meets(const ScalarSet& a, const ScalarSet& b) { return b - a != b; }

  /// The rewrites add nothing to what is live between blocks.
  const RegisterLiveness& liveness() {
    if (!liveness_) liveness_.emplace(program_, context_.scratch);
    return *liveness_;
  }

  Program& program_;
  PassContext& context_;
  std::optional<RegisterLiveness> liveness_;
  ArenaVector<Operand*> reads_;
  /// Stands for removed moves until their block is done, since liveness may be computed meanwhile.
  Instruction* gap_;
};

}  // namespace

void remove_scalar_moves(Program& program, PassContext& context) {
  MoveRemover remover(program, context);
  for (Block& block : program.blocks)
    remover.run(block);
}

}  // namespace aco
