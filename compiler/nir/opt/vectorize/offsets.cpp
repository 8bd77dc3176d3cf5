// `tile[i - 1]`, `tile[i]` and `tile[i + 1]` compute three offsets, where the lowest and two constants would do.
//
// The hardware adds such a constant without wrapping, so the lowest access must be within bounds if any is. LDS has no
// defined behaviour out of bounds. A buffer has, so there the accesses must be within one element of an array.
#include <algorithm>

#include "compiler/nir/opt/vectorize/steps.h"

namespace aco::nir {
namespace {

/// What the instructions for LDS and for buffers can hold.
constexpr int64_t lds_reach = 1 << 16;
constexpr int64_t buffer_reach = 1 << 12;

Source& offset_of(const GroupMember& member) { return member.access->sources[access_kind_of(*member.access)->offset]; }

/// The constant that the offset has without `base`.
int64_t own_constant(const GroupMember& member) { return member.begin - member.access->get<int32_t>(Index::base); }

class OffsetSharing {
public:
  explicit OffsetSharing(Transform& transform)
      : transform_(transform), plans_(transform.scratch(), transform.shader.id_count()), rewriter_(transform.shader) {}

  void run() {
    const size_t changes = transform_.changes();
    for (const AccessGroup& group : find_access_groups(transform_.shader, Motion::None, transform_.scratch()))
      if (group.stride != 0 && group.space != AddressSpace::Global) plan(group);
    if (transform_.changes() == changes) return;
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      if (const Plan& plan = plans_[instruction->id]; plan.anchor) rebase(*plan.member, *plan.anchor);
      rewriter_.append(*instruction);
    }
    rewriter_.commit();
  }

private:
  struct Anchor {
    /// Its offset is the one to share. If another access comes first, that one computes it.
    const GroupMember* lowest = nullptr;
    Instruction* offset = nullptr;
  };
  struct Plan {
    const GroupMember* member = nullptr;
    Anchor* anchor = nullptr;
  };

  static bool is_within_reach(const AccessGroup& group, const GroupMember& lowest, const GroupMember& member) {
    const int64_t start = own_constant(lowest);
    if (member.begin < start) return false;
    if (group.space == AddressSpace::Shared) return member.end - start <= lds_reach;
    return start >= 0 && start / group.stride == member.begin / group.stride && member.end - start <= buffer_reach;
  }

  /// Whether its offset is that of `lowest`, or that plus a constant which selection will fold.
  static bool shares_already(const GroupMember& member, const GroupMember& lowest) {
    const Instruction& offset = *offset_of(member);
    const Instruction* shared = offset_of(lowest).value;
    return &offset == shared ||
           (offset.is(Op::iadd) && offset.has(Mark::NoUnsignedWrap) && offset.sources[0].value == shared);
  }

  void plan(const AccessGroup& group) {
    std::ranges::stable_sort(group.members, {}, &GroupMember::begin);
    for (std::span<const GroupMember> rest = group.members; !rest.empty();) {
      const GroupMember& lowest = rest[0];
      size_t count = 1;
      while (count < rest.size() && is_within_reach(group, lowest, rest[count]))
        ++count;
      const std::span<const GroupMember> run = rest.first(count);
      rest = rest.subspan(count);
      if (std::ranges::all_of(run, [&](const GroupMember& member) { return shares_already(member, lowest); }) ||
          !transform_.may_apply("vectorize/share-offset", *lowest.access))
        continue;
      Anchor& anchor = transform_.scratch().make_array<Anchor>(1, {&lowest})[0];
      for (const GroupMember& member : run)
        plans_[member.access->id] = {&member, &anchor};
    }
  }

  void rebase(const GroupMember& member, Anchor& anchor) {
    const int64_t start = own_constant(*anchor.lowest);
    Source& offset = offset_of(member);
    if (!anchor.offset) {
      const int64_t distance = start - own_constant(member);
      anchor.offset = distance == 0 ? offset.value : &rewriter_.compute(Op::iadd, {*offset, distance});
    }
    offset = *anchor.offset;
    if (member.access->has(Index::base)) member.access->set(Index::base, 0);
    const Alignment alignment = Alignment::of(*member.access);
    shift_access(rewriter_, *member.access, member.begin - start);
    alignment.give_to(*member.access);
  }

  Transform& transform_;
  IdTable<ValueId, Plan> plans_;
  Rewriter rewriter_;
};

}  // namespace

void share_offsets(Transform& transform) { OffsetSharing(transform).run(); }

}  // namespace aco::nir
