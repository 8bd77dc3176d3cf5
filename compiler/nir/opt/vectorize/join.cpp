// A group is sorted by place and cut into runs, each as long as one instruction can be. A joined load stands where the
// first of its run did, and a joined store where the last did. In LDS, two runs that lie apart may still form a pair.
#include <algorithm>

#include "compiler/nir/opt/vectorize/steps.h"
#include "compiler/nir/sources.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using Members = std::span<const GroupMember>;

/// What one instruction can do.
struct Limits {
  int64_t bytes = 16;
  /// The most that it loads in vain between two members.
  int64_t gap = 0;
  /// It may load beyond the last member, since a descriptor bounds it.
  bool may_overrun = false;
};

struct Run {
  Members members;
  int64_t begin = 0;
  int64_t end = 0;
  /// Of its components.
  unsigned bits = 0;
  Alignment alignment;

  unsigned bytes() const { return static_cast<unsigned>(end - begin); }
  unsigned components() const { return bytes() * 8 / bits; }
};

/// What becomes one access. Only a pair has a second run.
struct Bundle {
  Run run;
  Run second;
  /// The member in whose place it stands.
  const GroupMember* leader = nullptr;
  Instruction* joined = nullptr;

  bool is_pair() const { return !second.members.empty(); }
};

Run run_of(Members members) {
  const GroupMember& first = members[0];
  return {members.first(1), first.begin, first.end, data_of(*first.access).bits, Alignment::of(*first.access)};
}

/// With the member that follows it. Only values of 32 and 64 bits mix.
std::optional<Run> extended(Run run, const GroupMember& next, Limits limits) {
  const unsigned bits = data_of(*next.access).bits;
  if (bits != run.bits && std::min(bits, run.bits) < 32) return std::nullopt;
  if (next.begin > run.end + limits.gap || next.end > run.begin + limits.bytes) return std::nullopt;
  run.members = {run.members.data(), run.members.size() + 1};
  run.end = std::max(run.end, next.end);
  run.bits = std::min(bits, run.bits);
  if ((next.begin - run.begin) % (run.bits / 8) != 0 || run.components() > max_components) return std::nullopt;
  const Alignment other = Alignment::of(*next.access) + (run.begin - next.begin);
  if (other.multiple > run.alignment.multiple) run.alignment = other;
  return run;
}

bool is_worthwhile(const Run& run, Limits limits) {
  if (run.alignment.bytes() < std::min(std::bit_ceil(run.bytes()), 4U)) return false;
  if (round_up_components(run.components()) != run.components() && !limits.may_overrun) return false;
  // Beyond four dwords, the scalar unit loads only powers of two.
  return run.bytes() <= 16 || run.bytes() * 4 >= std::bit_ceil(run.bytes()) * 3;
}

Run longest_run(Members members, Limits limits) {
  Run best = run_of(members);
  std::optional<Run> run = best;
  for (size_t next = 1; next < members.size() && (run = extended(*run, members[next], limits)); ++next)
    if (is_worthwhile(*run, limits)) best = *run;
  return best;
}

bool can_be_paired(const Run& run) {
  return (run.bytes() == 4 || run.bytes() == 8) && run.bits >= 32 && run.alignment.bytes() >= run.bytes();
}

/// A pair's offsets have 8 bits, and count its halves or 64 of them at a time.
constexpr int64_t long_stride = 64;

bool form_pair(const Run& low, const Run& high) {
  if (!can_be_paired(low) || !can_be_paired(high) || low.bytes() != high.bytes()) return false;
  const int64_t steps = (high.begin - low.begin) / low.bytes();
  return (high.begin - low.begin) % low.bytes() == 0 &&
         (steps <= UINT8_MAX || (steps % long_stride == 0 && steps / long_stride <= UINT8_MAX));
}

class Joining {
public:
  Joining(Transform& transform, Motion motion)
      : transform_(transform),
        motion_(motion),
        plans_(transform.scratch(), transform.shader.id_count()),
        rewriter_(transform.shader) {}

  void run() {
    const ArenaVector<AccessGroup> groups = find_access_groups(transform_.shader, motion_, transform_.scratch());
    if (groups.empty()) return;
    if (is_loading()) find_uniform_values();
    for (const AccessGroup& group : groups)
      plan(group);
    for (Instruction* instruction : transform_.shader.body) {
      rewriter_.visit(*instruction);
      const Plan& plan = plans_[instruction->id];
      if (!plan.bundle) {
        rewriter_.append(*instruction);
        continue;
      }
      if (plan.member == plan.bundle->leader) emit(*plan.bundle);
      if (is_loading()) rewriter_.replace(*instruction, extract(*plan.bundle, *plan.member));
    }
    rewriter_.commit();
  }

private:
  struct Plan {
    Bundle* bundle = nullptr;
    const GroupMember* member = nullptr;
    bool is_uniform = false;
  };

  bool is_loading() const { return motion_ == Motion::LoadsUp; }

  // ---- Planning ----

  /// A guess at what the scalar unit will load. It needs no proof, since selection splits what is too wide.
  void find_uniform_values() {
    for (const Instruction* value : transform_.shader.body) {
      const auto is_uniform = [&](Source source) { return plans_[source->id].is_uniform; };
      const bool follows_sources = !value->has(Property::Divergent) && !value->is(Op::phi);
      plans_[value->id].is_uniform =
          value->has(Property::Uniform) || (follows_sources && std::ranges::all_of(value->sources, is_uniform));
    }
  }

  Limits limits_of(const AccessGroup& group) const {
    const Instruction& first = *group.members[0].access;
    // Before gfx9, scratch interleaves the lanes dword by dword.
    if (group.space == AddressSpace::Scratch && transform_.target().level() < Level::Gfx9) return {.bytes = 4};
    if (!is_loading() || group.space == AddressSpace::Shared || group.space == AddressSpace::Scratch) return {};
    const bool is_bounded = group.space != AddressSpace::Global && group.space != AddressSpace::PushConstant;
    if (plans_[first.id].is_uniform && reads_constant_memory(first)) return {64, 16, is_bounded};
    return {16, 4, is_bounded};
  }

  void plan(const AccessGroup& group) {
    const Limits limits = limits_of(group);
    std::ranges::stable_sort(group.members, {}, &GroupMember::begin);
    for (Members rest = group.members; !rest.empty();) {
      Bundle bundle{.run = longest_run(rest, limits), .second = {}};
      rest = rest.subspan(bundle.run.members.size());
      if (group.space == AddressSpace::Shared && !rest.empty()) {
        if (const Run next = longest_run(rest, limits); form_pair(bundle.run, next)) bundle.second = next;
        rest = rest.subspan(bundle.second.members.size());
      }
      const Members all(bundle.run.members.data(), bundle.run.members.size() + bundle.second.members.size());
      const auto [first, last] = std::ranges::minmax_element(all, {}, &GroupMember::position);
      bundle.leader = is_loading() ? &*first : &*last;
      if (all.size() == 1 || !may_join(bundle)) continue;
      Bundle& kept = transform_.scratch().make_array(1, bundle)[0];
      for (const GroupMember& member : all)
        plans_[member.access->id] = {&kept, &member};
    }
  }

  bool may_join(const Bundle& bundle) {
    const Instruction& place = *bundle.leader->access;
    if (bundle.is_pair()) return transform_.may_apply("vectorize/shared-pair", place);
    return is_loading() ? transform_.may_apply("vectorize/loads", place)
                        : transform_.may_apply("vectorize/stores", place);
  }

  // ---- Rewriting ----

  /// What a run of stores writes.
  Instruction& gather(const Run& run) {
    std::array<Source, max_components> parts;
    size_t count = 0;
    for (const GroupMember& member : run.members) {
      const Source data = member.access->sources[0];
      for (unsigned i = 0; i < data->components; ++i) {
        if (data->bits == run.bits) {
          parts[count++] = data.component(i);
        } else {
          parts[count++] = rewriter_.alu(Op::unpack_64_2x32_split_x, {data.component(i)});
          parts[count++] = rewriter_.alu(Op::unpack_64_2x32_split_y, {data.component(i)});
        }
      }
    }
    return rewriter_.vector({parts.data(), count});
  }

  Instruction& gather_half(const Run& run) {
    Instruction& data = gather(run);
    return data.components == 1 ? data : rewriter_.alu(Op::pack_64_2x32, {data});
  }

  void emit(Bundle& bundle) {
    const Run& run = bundle.run;
    // The lowest member's offset is ready for a store, but may not be for a load.
    const GroupMember& model = is_loading() ? *bundle.leader : run.members[0];
    Instruction& joined = transform_.shader.copy(*model.access);
    shift_access(rewriter_, joined, run.begin - model.begin);
    if (bundle.is_pair()) return emit_pair(bundle, joined);
    run.alignment.give_to(joined);
    if (is_loading()) {
      joined.bits = static_cast<uint8_t>(run.bits);
      joined.components = static_cast<uint8_t>(round_up_components(run.components()));
    } else {
      joined.sources[0] = gather(run);
      joined.set(Index::wrmask, static_cast<uint32_t>(low_bits(run.components())));
    }
    bundle.joined = &rewriter_.append(joined);
  }

  /// `low` is an access of the first run. A pair has no `base`, but its two offsets may have room for that.
  void emit_pair(Bundle& bundle, const Instruction& low) {
    const int64_t size = bundle.run.bytes();
    const int64_t distance = bundle.second.begin - bundle.run.begin;
    const int64_t base = low.get<int32_t>(Index::base);
    const auto fits = [&](int64_t start, int64_t unit) {
      return start >= 0 && start % unit == 0 && distance % unit == 0 && (start + distance) / unit <= UINT8_MAX;
    };
    int64_t start = base;
    // What the offset takes is rounded, so that the next pairs compute the same sum.
    if (!fits(start, size) && !fits(start, size * long_stride)) start = base % (size * (UINT8_MAX + 1));
    if (!fits(start, size) && !fits(start, size * long_stride)) start = 0;
    const int64_t unit = fits(start, size) ? size : size * long_stride;
    Instruction& address = *low.sources.back();
    Instruction& offset = start == base ? address : rewriter_.compute(Op::iadd, {address, base - start});
    if (is_loading()) {
      bundle.joined = &rewriter_.emit(Op::load_shared2_amd, {offset}, bundle.run.bytes() * 8, 2);
    } else {
      Instruction& data = rewriter_.compute(Op::vec2, {gather_half(bundle.run), gather_half(bundle.second)});
      bundle.joined = &rewriter_.emit(Op::store_shared2_amd, {data, offset});
    }
    bundle.joined->set(Index::offset0, static_cast<uint32_t>(start / unit))
        .set(Index::offset1, static_cast<uint32_t>((start + distance) / unit))
        .set(Index::st64, uint32_t{unit != size});
  }

  /// What a member loaded.
  Instruction& extract(const Bundle& bundle, const GroupMember& member) {
    const Instruction& load = *member.access;
    const Source joined = *bundle.joined;
    const bool is_second = bundle.is_pair() && &member >= bundle.second.members.data();
    const int64_t start = is_second ? bundle.run.bytes() + member.begin - bundle.second.begin  //
                                    : member.begin - bundle.run.begin;
    std::array<Source, max_components> parts;
    for (unsigned i = 0; i < load.components; ++i) {
      const unsigned bit = static_cast<unsigned>(start) * 8 + i * load.bits;
      parts[i] = joined.component(bit / joined->bits);
      if (load.bits > joined->bits)
        parts[i] = rewriter_.alu(Op::pack_64_2x32_split, {parts[i], joined.component(bit / 32 + 1)});
      else if (load.bits < joined->bits)
        parts[i] = rewriter_.alu(bit % 64 == 0 ? Op::unpack_64_2x32_split_x : Op::unpack_64_2x32_split_y, {parts[i]});
    }
    return rewriter_.vector({parts.data(), load.components});
  }

  Transform& transform_;
  Motion motion_;
  IdTable<ValueId, Plan> plans_;
  Rewriter rewriter_;
};

}  // namespace

void join_accesses(Transform& transform, Motion motion) { Joining(transform, motion).run(); }

}  // namespace aco::nir
