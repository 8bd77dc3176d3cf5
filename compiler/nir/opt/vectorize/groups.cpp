// One sweep keeps a few groups open. Whatever a member could not pass closes its group.
#include "compiler/nir/opt/vectorize/groups.h"

#include <algorithm>

#include "compiler/nir/opt/effects.h"
#include "compiler/nir/sources.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

/// These keep the time linear.
constexpr size_t max_open_groups = 32;
constexpr size_t max_stores = 64;
/// Beyond this, the difference of two constants may not be that of their places.
constexpr int64_t max_constant = 1 << 30;

bool is_behind_address(AddressSpace space) { return space == AddressSpace::Storage || space == AddressSpace::Global; }

bool are_separate_buffers(const Instruction& a, const Instruction& b) {
  const AccessKind& first = *access_kind_of(a);
  const AccessKind& second = *access_kind_of(b);
  return first.has_descriptor() && second.has_descriptor() && (access_of(a) | access_of(b)).has(Access::Restrict) &&
         are_different_bindings(*a.sources[first.offset - 1], *b.sources[second.offset - 1]);
}

bool may_share_memory(const Instruction& a, const Instruction& b) {
  if (reads_constant_memory(a) || reads_constant_memory(b)) return false;
  const AddressSpace first = access_kind_of(a)->space;
  const AddressSpace second = access_kind_of(b)->space;
  return (first == second || (is_behind_address(first) && is_behind_address(second))) && !are_separate_buffers(a, b);
}

/// An atomic orders nothing by itself, so it holds back only the accesses that may touch its memory.
bool concerns(const Instruction& fence, const Instruction& access) {
  if (!fence.has(Index::atomic_op)) return true;
  const AddressSpace space = access_kind_of(access)->space;
  const bool is_in_lds = fence.is(Op::shared_atomic) || fence.is(Op::shared_atomic_swap);
  return is_in_lds ? space == AddressSpace::Shared : is_behind_address(space);
}

bool overlaps_any(std::span<const GroupMember> others, const GroupMember& access) {
  return std::ranges::any_of(others,
                             [&](const GroupMember& it) { return it.begin < access.end && access.begin < it.end; });
}

class GroupFinder {
public:
  GroupFinder(Motion motion, Arena& scratch) : motion_(motion), scratch_(scratch), open_(scratch), closed_(scratch) {}

  ArenaVector<AccessGroup> run(const Shader& shader) {
    for (uint32_t position = 0; position < shader.body.size(); ++position) {
      Instruction& instruction = *shader.body[position];
      if (instruction.is_marker())
        close_if([](const Open&) { return true; });
      else if (access_kind_of(instruction) && !access_of(instruction).has(Access::Volatile))
        visit(instruction, position);
      else if (is_fence(instruction))
        close_if([&](const Open& group) { return heeds(group, instruction) && concerns(instruction, group.leader()); });
    }
    close_if([](const Open&) { return true; });
    return std::move(closed_);
  }

private:
  struct Open {
    OffsetSum sum;
    ArenaVector<GroupMember> members;
    /// For loads: the stores since the first, which have the same terms.
    ArenaVector<GroupMember> stores;

    const Instruction& leader() const { return *members[0].access; }
  };

  /// Barriers, atomics, discards, and accesses of which too little is known.
  bool is_fence(const Instruction& instruction) const {
    if (motion_ == Motion::None) return false;
    if (instruction.has(Property::Acts)) return !instruction.is(Op::store_output);
    return instruction.has(Property::Reads) && (motion_ == Motion::StoresDown || access_kind_of(instruction));
  }

  /// An address or a computed offset may be valid only in the lanes that a discard leaves.
  static bool heeds(const Open& group, const Instruction& fence) {
    return !reads_constant_memory(group.leader()) || (is_discard(fence) && group.sum.stride() != 0);
  }

  template <typename Predicate>
  void close_if(Predicate must_close) {
    erase_if(open_, [&](Open& group) {
      if (!must_close(group)) return false;
      if (group.members.size() > 1) {
        const std::span<GroupMember> members = scratch_.make_array<GroupMember>(group.members.size());
        std::ranges::copy(group.members, members.begin());
        closed_.push_back({access_kind_of(group.leader())->space, group.sum.stride(), members});
      }
      return true;
    });
  }

  bool takes_part(const Instruction& access) const {
    if (motion_ == Motion::None) return true;
    if (access.has_result()) return motion_ == Motion::LoadsUp;
    return motion_ == Motion::StoresDown && access.get(Index::wrmask) == low_bits(data_of(access).components);
  }

  /// `is_related` says that the access has the buffer and the terms of the group.
  bool ends(Open& group, const GroupMember& access, bool is_related) const {
    if (motion_ == Motion::None || !may_share_memory(group.leader(), *access.access)) return false;
    if (motion_ == Motion::StoresDown)
      return !is_related || group.members.size() == max_stores || overlaps_any(group.members, access);
    if (access.access->has_result()) return is_related && overlaps_any(group.stores, access);
    group.stores.push_back(access);
    return !is_related || group.stores.size() == max_stores;
  }

  void visit(Instruction& access, uint32_t position) {
    if (open_.empty() && !takes_part(access)) return;
    const OffsetSum sum(access);
    const bool is_near = (sum.stride() != 0 ? -max_constant : 0) <= sum.constant && sum.constant < max_constant;
    const int64_t begin = is_near ? sum.constant : 0;
    const GroupMember member{&access, position, begin, begin + data_of(access).bytes()};
    const auto is_related = [&](const Open& group) {
      return is_near && group.sum.has_terms_of(sum) && have_same_buffer(group.leader(), access);
    };
    close_if([&](Open& group) { return ends(group, member, is_related(group)); });
    if (!is_near || !takes_part(access)) return;

    auto group = std::ranges::find_if(open_, [&](const Open& each) {
      const Instruction& leader = each.leader();
      return is_related(each) &&
             (motion_ == Motion::None || (leader.op == access.op && access_of(leader) == access_of(access)));
    });
    if (group == open_.end()) {
      if (open_.size() == max_open_groups)
        close_if([oldest = &open_[0].leader()](const Open& each) { return &each.leader() == oldest; });
      group = open_.insert(open_.end(), {sum, ArenaVector<GroupMember>(scratch_), ArenaVector<GroupMember>(scratch_)});
    }
    group->members.push_back(member);
  }

  Motion motion_;
  Arena& scratch_;
  ArenaVector<Open> open_;
  ArenaVector<AccessGroup> closed_;
};

}  // namespace

ArenaVector<AccessGroup> find_access_groups(const Shader& shader, Motion motion, Arena& scratch) {
  return GroupFinder(motion, scratch).run(shader);
}

bool reads_constant_memory(const Instruction& load) { return load.has_result() && !reads_changing_state(load); }

}  // namespace aco::nir
