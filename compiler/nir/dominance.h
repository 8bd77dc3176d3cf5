#pragma once

#include "compiler/nir/structure.h"

namespace aco::nir {

/// Which blocks lie on every path to which. A block that nothing reaches dominates only itself, and no other does.
class DominatorTree {
public:
  DominatorTree(const Structure& structure, Arena& scratch);

  bool dominates(BlockId upper, BlockId lower) const {
    return nodes_[upper].entry <= nodes_[lower].entry && nodes_[lower].entry < nodes_[upper].exit;
  }

private:
  /// A walk of the tree numbers a block `entry`, and what it dominates below `exit`.
  struct Node {
    BlockId parent;
    uint32_t entry = 0;
    uint32_t exit = 0;
  };

  IdTable<BlockId, Node> nodes_;
};

}  // namespace aco::nir
