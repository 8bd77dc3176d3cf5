#include "compiler/spirv/dominance.h"

#include <utility>

#include "compiler/nir/structure.h"
#include "compiler/spirv/pointers.h"

namespace aco::spirv {
namespace {

/// The dominator tree, numbered so that each subtree is a range. Loops have one entry, so only forward edges count.
class DominatorRanges {
public:
  explicit DominatorRanges(const nir::Structure& structure) : blocks_(structure.block_count()) {
    for (size_t block = 1; block < blocks_.size(); ++block) {
      std::optional<size_t> parent;
      const std::span<const BlockId> preds = structure[BlockId(block)].preds;
      for (auto pred = preds.rbegin(); pred != preds.rend(); ++pred)
        if (pred->index() < block && structure[*pred].is_reachable)
          parent = parent ? meet(*parent, pred->index()) : pred->index();
      blocks_[block].parent = parent.value_or(0);
    }
    for (size_t block = blocks_.size() - 1; block > 0; --block) {
      Entry& parent = blocks_[blocks_[block].parent];
      blocks_[block].first = parent.size;
      parent.size += blocks_[block].size;
    }
    for (size_t block = 1; block < blocks_.size(); ++block)
      blocks_[block].first += blocks_[blocks_[block].parent].first;
  }

  bool dominates(BlockId upper, BlockId lower) const {
    return blocks_[lower.index()].first - blocks_[upper.index()].first < blocks_[upper.index()].size;
  }

private:
  struct Entry {
    size_t parent = 0;
    size_t first = 0;
    size_t size = 1;
  };

  size_t meet(size_t left, size_t right) const {
    while (left != right) {
      size_t& later = left > right ? left : right;
      later = blocks_[later].parent;
    }
    return left;
  }

  std::vector<Entry> blocks_;
};

}  // namespace

void repair_dominance(Frame& frame) {
  Arena scratch;
  const nir::Structure structure(frame.shader(), scratch);
  const DominatorRanges dominators(structure);
  const auto is_stranded = [&](const Node& user, const Node& value) {
    // An `if` reads its condition at the end of the block before it.
    const BlockId block(structure.block_of(user).index() - user.is_marker());
    return !value.is(Op::variable) && structure[block].is_reachable &&
           !dominators.dominates(structure.block_of(value), block);
  };

  std::unordered_map<const Node*, Variable*> carriers;
  for (const Node* user : frame.shader().body)
    for (const nir::Source& source : user->sources)
      if (is_stranded(*user, *source) && !carriers.contains(source.value))
        carriers[source.value] =
            &frame.translation.add_local(source->bits == 1 ? 4 * source->components : source->bytes(), "carried");
  if (carriers.empty()) return;

  for (Node* node : std::exchange(frame.shader().body, {})) {
    frame.set_line(node->line);
    for (nir::Source& source : node->sources)
      if (is_stranded(*node, *source))
        source.value = &load_local(frame, *carriers[source.value], source->bits, source->components);
    frame.append(*node);
    if (const auto found = carriers.find(node); found != carriers.end()) store_local(frame, *found->second, *node);
  }
}

}  // namespace aco::spirv
