// Lowers pseudo-branches.
//
// Needs: machine code but for the p_branch or p_cbranch_* at the ends of blocks.
// Leaves: machine branches only, none of them to the next block, and linear edges that are exactly the branches and
// fall-throughs. Blocks that lowering emptied are gone.
//
// One sweep runs from the last block to the first, so that it knows which block comes next, and has settled the
// branches inside an `if` by the time that it weighs the branch around it.
#include "compiler/hw/lower/branches.h"

#include <algorithm>
#include <utility>

#include "compiler/hw/lower/loop_exits.h"
#include "compiler/hw/lower/skip_cost.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/jump_threader.h"

namespace aco {
namespace {

/// A register that the hardware can branch on.
struct Condition {
  PhysReg reg;
  Opcode if_zero;
  Opcode if_not_zero;
};

constexpr Condition conditions[] = {
    {reg::scc, Opcode::s_cbranch_scc0, Opcode::s_cbranch_scc1},
    {reg::vcc, Opcode::s_cbranch_vccz, Opcode::s_cbranch_vccnz},
    {reg::exec, Opcode::s_cbranch_execz, Opcode::s_cbranch_execnz},
};

const Condition* find_condition(Operand operand, const Target& target) {
  if (!operand.has_reg()) return nullptr;
  if (operand.reg() != reg::scc && operand.bytes() != target.lane_mask_bytes()) return nullptr;
  const Condition* found = std::ranges::find(conditions, operand.reg(), &Condition::reg);
  return found == std::end(conditions) ? nullptr : found;
}

/// The two ways on from a conditional pseudo-branch.
struct Ways {
  BlockId if_zero;
  BlockId if_not_zero;

  explicit Ways(const Instruction& branch)
      : if_zero(branch.branch().targets[0]), if_not_zero(branch.branch().targets[1]) {
    if (!branch.is(Opcode::p_cbranch_z)) std::swap(if_zero, if_not_zero);
  }
};

class BranchLowering {
public:
  BranchLowering(Program& program, PassContext& context)
      : program_(program),
        context_(context),
        threader_(program, context),
        cost_to_end_(context.scratch, program.blocks.size()) {}

  void run() {
    EmptyWaveCost total;
    for (auto block = program_.blocks.rbegin(); block != program_.blocks.rend(); ++block) {
      threader_.thread_branches(*block);
      const BlockId next = threader_.next_block();
      Instruction* branch = pseudo_branch_of(*block);
      if (branch && !branch->is(Opcode::p_branch)) drop_needless_condition(*block, *branch, next);
      if (threader_.remove_if_empty(*block)) continue;
      if (branch) lower(*block, *branch, next);
      if (block->id.index() == 0) break;  // No branch skips the entry.
      cost_to_end_[block->id] = total = total + empty_wave_cost(*block, program_);
    }
    threader_.finish();
  }

private:
  void drop_needless_condition(const Block& block, Instruction& branch, BlockId next) const {
    const Ways ways(branch);
    const Operand condition = branch.operand(0);
    if (!condition.is_value()) {
      make_unconditional(branch, condition.is_constant(0) ? ways.if_zero : ways.if_not_zero);
      return;
    }
    if (!branch.is(Opcode::p_cbranch_z) || condition.reg() != reg::exec) return;
    const bool skips_ahead = ways.if_not_zero == next && ways.if_zero > next;
    const bool is_needless =
        is_never_taken(block) || (skips_ahead && is_skip_needless(block, program_.blocks[ways.if_zero],
                                                                  cost_to_end_[next] - cost_to_end_[ways.if_zero]));
    if (is_needless && context_.allow_rewrite("needless-skip", branch.location()))
      make_unconditional(branch, ways.if_not_zero);
  }

  void lower(Block& block, const Instruction& branch, BlockId next) {
    block.instructions.pop_back();
    Builder builder(program_, block.instructions);
    builder.set_origin(branch);
    const BlockId otherwise =
        branch.is(Opcode::p_branch) ? branch.branch().targets[0] : emit_conditional(builder, block, branch, next);
    if (otherwise != next) builder.emit_branch(Opcode::s_branch, otherwise);
  }

  /// Branches one of the two ways, and returns the other.
  BlockId emit_conditional(Builder& builder, const Block& block, const Instruction& branch, BlockId next) {
    const Condition* condition = find_condition(branch.operand(0), program_.target);
    if (!condition) {
      context_.diagnostics.error(
          branch.location(), "the condition of {} must be in scc, or a whole lane mask in vcc or exec", branch.name());
      return next;
    }
    BlockId taken = branch.branch().targets[0];
    BlockId otherwise = branch.branch().targets[1];
    // If neither way is next, the second costs two branches. That should not be the way round a loop.
    const bool otherwise_repeats = otherwise <= block.id && (taken > block.id || taken < otherwise);
    if (taken == next || otherwise_repeats) std::swap(taken, otherwise);
    builder.emit_branch(taken == Ways(branch).if_zero ? condition->if_zero : condition->if_not_zero, taken);
    return otherwise;
  }

  Program& program_;
  const PassContext& context_;
  JumpThreader threader_;
  /// For each remaining block that has been visited, the cost of all from its start to the end of the program.
  IdTable<BlockId, EmptyWaveCost> cost_to_end_;
};

}  // namespace

void lower_branches(Program& program, PassContext& context) {
  BranchLowering(program, context).run();
  sink_loop_exits(program, context);
}

}  // namespace aco
