#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Whether the branch tests a lane mask, so that lanes may part ways. scc and exec are the same for all lanes.
inline bool is_divergent_branch(const Instruction& branch) {
  if (branch.operands().empty()) return false;
  const Operand condition = branch.operand(0);
  return condition.reg() != reg::scc && (condition.reg() != reg::exec || condition.is_temp());
}

/// Where a conditional pseudo-branch with targets goes if its condition is not zero.
inline BlockId target_if_set(const Instruction& branch) {
  return branch.branch().targets[branch.is(Opcode::p_cbranch_z) ? 1 : 0];
}

/// Gives targets to the pseudo-branches that lack them, but for a p_branch with two successors. The first successor is
/// where a condition that holds leads.
void give_branches_targets(Program& program);

/// Puts a block on each edge from a uniform conditional branch to a join, so that the join can have phis of masks.
void split_critical_edges(Program& program, Arena& scratch);

}  // namespace aco
