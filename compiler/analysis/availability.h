#pragma once

#include <optional>

#include "compiler/analysis/dominators.h"

namespace aco {

/// Whether each definition comes before its uses, as it does unless a block is entered only from later ones, or never.
bool is_in_dominance_order(const Program& program);

/// Tells where, in a program without exec masks, an instruction could be executed again with the same result for the
/// active lanes. The dominator trees are built when first needed.
class Availability {
public:
  Availability(const Program& program, Arena& arena);

  /// Whether what `origin` computed on one CFG has been computed whenever `block` runs.
  bool dominates(BlockId origin, BlockId block, Cfg cfg) const {
    return origin == block || tree(cfg).dominates(origin, block);
  }
  /// Lanes leave a loop at different times, and the scalars that each saw last are gone by then.
  bool leaves_loop(BlockId origin, BlockId block) const { return block > loop_ends_[origin]; }

private:
  const Dominators& tree(Cfg cfg) const;

  const Program& program_;
  Arena& arena_;
  IdTable<BlockId, BlockId> loop_ends_;  // The last block of the innermost loop, or of the program.
  mutable std::optional<Dominators> trees_[2];
};

}  // namespace aco
