#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Removes blocks that only pass control on, from a program without phis.
///
/// A pass visits every block from the last to the first. It calls `thread_branches`, simplifies the block as it
/// likes, and calls `remove_if_empty`. So when it looks at a block, all that follows is final, and one sweep removes
/// any nest of empty blocks. The edge lists are out of date until `finish`.
class JumpThreader {
public:
  JumpThreader(Program& program, const PassContext& context);

  /// Points the block's branches past removed blocks. A pseudo-branch whose two ways meet loses its condition.
  void thread_branches(Block& block) const;
  /// Returns whether the block goes.
  bool remove_if_empty(const Block& block);
  /// The first remaining block after the one being visited, if there is one.
  BlockId next_block() const { return next_block_; }

  /// Drops the removed blocks, joins the logical edges that led through them, and derives the linear edges anew.
  void finish();

private:
  /// Where the edges into a block lead now: to itself if it stays.
  struct Destination {
    BlockId linear;
    BlockId logical;
  };

  bool must_stay(const Block& block, BlockId successor) const;

  Program& program_;
  const PassContext& context_;
  IdTable<BlockId, Destination> destinations_;
  BlockId next_block_;
  size_t removed_ = 0;
};

/// Turns a conditional pseudo-branch into a p_branch to `target`.
void make_unconditional(Instruction& branch, BlockId target);

}  // namespace aco
