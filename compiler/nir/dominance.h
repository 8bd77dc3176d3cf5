#pragma once

#include "compiler/nir/structure.h"

namespace aco::nir {

/// Which blocks lie on every path to which. A block that nothing reaches dominates only itself, and no other does.
class DominatorTree {
public:
  DominatorTree(const Structure& structure, Arena& scratch);

  /// None for block 0, and for one that nothing reaches.
  BlockId parent_of(BlockId block) const { return nodes_[block].parent; }
  /// In preorder, a block and all that it dominates have the places from its entry to before its exit.
  uint32_t entry_of(BlockId block) const { return nodes_[block].entry; }
  uint32_t exit_of(BlockId block) const { return nodes_[block].exit; }
  bool dominates(BlockId upper, BlockId lower) const {
    return nodes_[upper].entry <= nodes_[lower].entry && nodes_[lower].entry < nodes_[upper].exit;
  }

private:
  struct Node {
    BlockId parent;
    uint32_t entry = 0;
    uint32_t exit = 0;
  };

  IdTable<BlockId, Node> nodes_;
};

}  // namespace aco::nir
