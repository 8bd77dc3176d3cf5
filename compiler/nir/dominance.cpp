#include "compiler/nir/dominance.h"

#include <algorithm>
#include <ranges>

namespace aco::nir {

DominatorTree::DominatorTree(const Structure& structure, Arena& scratch) : nodes_(scratch, structure.block_count()) {
  // A loop has one entry, so back edges change nothing, and a parent comes before its children.
  IdTable<BlockId, uint32_t> sizes(scratch, nodes_.size(), 1);
  for (size_t index = 1; index < nodes_.size(); ++index) {
    const BlockId block(index);
    BlockId common;
    for (BlockId pred : std::views::reverse(structure[block].preds)) {
      if (pred >= block || !structure[pred].is_reachable) continue;
      while (common && common != pred) {
        BlockId& later = common > pred ? common : pred;
        later = nodes_[later].parent;
      }
      common = pred;
    }
    nodes_[block].parent = common;
  }
  for (size_t index = nodes_.size(); index-- > 0;)
    if (const BlockId parent = nodes_[BlockId(index)].parent) sizes[parent] += sizes[BlockId(index)];

  uint32_t roots_end = 0;
  for (size_t index = 0; index < nodes_.size(); ++index) {
    Node& node = nodes_[BlockId(index)];
    uint32_t& next = node.parent ? nodes_[node.parent].exit : roots_end;
    node.entry = next;
    node.exit = next + 1;
    next += sizes[BlockId(index)];
  }
}

}  // namespace aco::nir
