// A phi and a source join if no member of one's web is live where a member of the other's is. Structured flow has no
// critical edges, so whatever is live after the copies at the end of a predecessor is live into the phi's block; a phi
// can thus count as defined there, and a web of one phi is always right.
//
// A web keeps its live ranges in order, and the smaller of two is looked up in the larger. The copies in the deepest
// loops are tried first.
#include "compiler/nir/mali/webs.h"

#include <algorithm>
#include <map>

namespace aco::nir::mali {
namespace {

/// The instruction at position p of the body reads at time 2p and writes at 2p + 1. A block lasts from its first
/// position to that of the next marker, where the condition of an if and the sources of phis are read.
using Time = uint32_t;
/// From the first time of each range to the one after its last.
using Ranges = std::map<Time, Time>;

bool overlap(const Ranges& few, const Ranges& many) {
  return std::ranges::any_of(few, [&](const auto& range) {
    const auto after = many.lower_bound(range.second);
    return after != many.begin() && std::prev(after)->second > range.first;
  });
}

class WebFinder {
public:
  WebFinder(Transform& transform, const Structure& structure)
      : transform_(transform),
        structure_(structure),
        members_(transform.shader.id_count()),
        copies_(transform.scratch()),
        pending_(transform.scratch()),
        live_until_(transform.scratch(), structure.block_count()) {}

  IdTable<ValueId, const Instruction*> run() {
    find_copies();
    find_uses();
    for (const Instruction* value : transform_.shader.body)
      if (members_[value->id].parent) find_ranges(*value);
    std::ranges::stable_sort(copies_, std::greater(), &Copy::depth);
    for (const Copy& copy : copies_)
      try_joining(*copy.phi, *copy.source);

    IdTable<ValueId, const Instruction*> webs(transform_.scratch(), members_.size());
    for (const Instruction* value : transform_.shader.body)
      if (value->is(Op::phi) || members_[value->id].is_joined) webs[value->id] = &root_of(*value);
    return webs;
  }

private:
  struct Copy {
    const Instruction* phi;
    const Instruction* source;
    size_t depth;
  };
  struct Use {
    BlockId block;
    Time time;
  };
  struct Member {
    /// Toward the root of its web. Null for a value that no phi could join.
    const Instruction* parent = nullptr;
    bool is_joined = false;
    Time definition = 0;
    std::vector<Use> uses;
    /// Of the whole web, at its root.
    Ranges ranges;
  };

  Time start_of(BlockId block) const { return 2 * structure_[block].begin; }
  Time exit_of(BlockId block) const { return 2 * structure_[block].end; }

  void find_copies() {
    IdTable<BlockId, size_t> depths(transform_.scratch(), structure_.block_count());
    for (size_t index = 1; index < depths.size(); ++index) {
      const Structure::Block& block = structure_[BlockId(index)];
      depths[BlockId(index)] =
          depths[BlockId(index - 1)] + block.starts_with(Op::begin_loop) - block.starts_with(Op::end_loop);
    }
    for (const Instruction* phi : transform_.shader.body) {
      if (!phi->is(Op::phi)) continue;
      members_[phi->id].parent = phi;
      const std::span<const BlockId> preds = structure_[structure_.block_of(*phi)].preds;
      for (size_t position = 0; position < preds.size(); ++position) {
        const Instruction& source = *phi->sources[position];
        if (!structure_[preds[position]].is_reachable || source.is(Op::load_const) || source.is(Op::undefined))
          continue;
        members_[source.id].parent = &source;
        copies_.push_back({phi, &source, depths[preds[position]]});
      }
    }
  }

  void find_uses() {
    const std::span<Instruction* const> body = transform_.shader.body;
    for (Time position = 0; position < body.size(); ++position) {
      const Instruction& reader = *body[position];
      const BlockId block = structure_.block_of(reader);
      members_[reader.id].definition = reader.is(Op::phi) ? start_of(block) : 2 * position + 1;
      for (size_t i = 0; i < reader.sources.size(); ++i) {
        Use use{reader.is_marker() ? BlockId(block.index() - 1) : block, 2 * position};
        if (reader.is(Op::phi)) use = {structure_[block].preds[i], exit_of(structure_[block].preds[i])};
        Member& member = members_[reader.sources[i]->id];
        if (member.parent && structure_[use.block].is_reachable) member.uses.push_back(use);
      }
    }
  }

  /// Walks back from each use to the definition. No block above the definition's is met.
  void find_ranges(const Instruction& value) {
    Member& member = members_[value.id];
    const BlockId home = structure_.block_of(value);
    BlockId last = home;
    live_until_[home] = member.definition + 1;
    pending_.assign(member.uses.begin(), member.uses.end());
    while (!pending_.empty()) {
      const Use use = pending_.back();
      pending_.pop_back();
      Time& end = live_until_[use.block];
      if (std::exchange(end, std::max(end, use.time + 1))) continue;
      last = std::max(last, use.block);
      for (const BlockId pred : structure_[use.block].preds)
        if (structure_[pred].is_reachable) pending_.push_back({pred, exit_of(pred) + 1});
    }

    Time* open_end = &member.ranges[member.definition];
    *open_end = std::exchange(live_until_[home], 0);
    for (BlockId block(home.index() + 1); block <= last; block = BlockId(block.index() + 1)) {
      if (!live_until_[block]) continue;
      if (*open_end != start_of(block)) open_end = &member.ranges[start_of(block)];
      *open_end = std::exchange(live_until_[block], 0);
    }
  }

  const Instruction& root_of(const Instruction& value) const {
    const Instruction* root = &value;
    while (members_[root->id].parent != root)
      root = members_[root->id].parent;
    return *root;
  }

  void try_joining(const Instruction& phi, const Instruction& source) {
    const Instruction* larger = &root_of(phi);
    const Instruction* smaller = &root_of(source);
    if (larger == smaller) return;
    if (members_[larger->id].ranges.size() < members_[smaller->id].ranges.size()) std::swap(larger, smaller);
    Ranges& many = members_[larger->id].ranges;
    Ranges& few = members_[smaller->id].ranges;
    if (overlap(few, many) || !transform_.may_apply("mali/coalesce", phi)) return;
    many.merge(few);
    members_[smaller->id].parent = larger;
    members_[source.id].is_joined = true;
  }

  Transform& transform_;
  const Structure& structure_;
  IdVector<ValueId, Member> members_;
  ArenaVector<Copy> copies_;
  ArenaVector<Use> pending_;
  /// For the current value. 0 where it is not live.
  IdTable<BlockId, Time> live_until_;
};

}  // namespace

IdTable<ValueId, const Instruction*> find_webs(Transform& transform, const Structure& structure) {
  return WebFinder(transform, structure).run();
}

}  // namespace aco::nir::mali
