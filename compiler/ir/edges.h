// The linear CFG as the instructions and the order of the blocks make it.
#pragma once

#include <algorithm>
#include <span>

#include "compiler/ir/program.h"

namespace aco {

/// The instruction that keeps execution from running off the block's end, or null.
const Instruction* terminator_of(const Block& block);
inline bool falls_through(const Block& block) { return !terminator_of(block); }

/// Whether the linear CFG leads back to the block from itself or from a later one.
bool is_loop_header(const Block& block);

/// The block's last instruction if that is a p_branch or p_cbranch_*, else null.
Instruction* pseudo_branch_of(const Block& block);

inline std::span<Instruction* const> phis_of(const Block& block) {
  const auto is_phi = [](const Instruction* each) { return each->is_phi(); };  // A member pointer is not inlined.
  return {block.instructions.begin(), std::ranges::find_if_not(block.instructions, is_phi)};
}

/// Makes the linear edges exactly those of the branches and fall-throughs, with predecessors in program order.
/// There must be no phis.
void derive_linear_edges(Program& program);

/// Where a block from `Program::add_block` belongs.
struct BlockInsertion {
  BlockId block;
  /// The older block that it precedes. One past the last older block stands for the end.
  BlockId before;
};

/// Moves the newest blocks, which `insertions` must all list, to their places. Those that share a place keep their
/// order in the list. Every id changes, as with `Program::reorder_blocks`.
void insert_blocks(Program& program, std::span<const BlockInsertion> insertions, Arena& scratch);

}  // namespace aco
