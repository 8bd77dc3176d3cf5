#include "compiler/nir/dominance.h"

namespace aco::nir {

DominatorTree::DominatorTree(const Structure& structure, Arena& scratch) : nodes_(scratch, structure.block_count()) {
  // A loop has one entry, so back edges change nothing, and a parent comes before its children.
  IdTable<BlockId, uint32_t> sizes(scratch, nodes_.size(), 1);
  // The last join for which a block has been passed. What is above it need not be climbed again.
  IdTable<BlockId, BlockId> passed_for(scratch, nodes_.size());
  for (size_t index = 1; index < nodes_.size(); ++index) {
    const BlockId block(index);
    BlockId common;
    for (BlockId pred : structure[block].preds) {
      if (pred >= block || !structure[pred].is_reachable) continue;
      if (!common) common = pred;
      while (common != pred && passed_for[pred] != block) {
        BlockId& later = common > pred ? common : pred;
        passed_for[later] = block;
        later = nodes_[later].parent;
      }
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
