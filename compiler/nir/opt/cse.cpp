// nir-cse: replaces a value with an equal one that dominates it, and a load with what is known to be in memory.
//
// One sweep keeps the latest instruction of each kind in a hash table. An operation that sees which lanes are active
// is merged only within a block, and not across a discard. A derivative is the exception: the earlier one had at least
// the lanes of the later. No value is kept for after its loop, where it would need a phi and might no longer be
// uniform. Nor is arithmetic kept for very long, or the live values would grow with the shader.
#include <bit>
#include <utility>

#include "compiler/nir/opt/effects.h"
#include "compiler/nir/opt/known_memory.h"
#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {
namespace {

uint64_t mix(uint64_t hash, uint64_t word) { return (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15; }

uint64_t hash_of(const Instruction& value) {
  uint64_t hash = mix(static_cast<uint64_t>(value.op), value.bits << 8 | value.components);
  for (const uint64_t word : value.data)
    hash = mix(hash, word);
  uint64_t commuting = 0;
  for (size_t i = 0; i < value.sources.size(); ++i) {
    const uint64_t source = mix(value.sources[i]->id.index(), value.sources[i].swizzle[0]);
    if (i < 2 && value.has(Property::Commutes))
      commuting += source;
    else
      hash = mix(hash, source);
  }
  return mix(hash, commuting);
}

bool needs_same_lanes(const Instruction& value) {
  return value.has(Property::SeesLanes) && !(value.has(Property::NeedsQuads) && value.family() != Family::Subgroup);
}

class ValueMerging {
public:
  explicit ValueMerging(Transform& transform)
      : transform_(transform),
        structure_(transform.shader, transform.scratch()),
        dominators_(structure_, transform.scratch()),
        memory_(transform.shader, structure_, dominators_, transform.scratch()),
        table_(transform.scratch().make_array<Entry>(std::bit_ceil(2 * transform.shader.body.size() + 2))),
        rewriter_(transform.shader) {}

  void run() {
    for (Instruction* instruction : transform_.shader.body) {
      ++time_;
      rewriter_.visit(*instruction);
      if (instruction->is_marker() || is_discard(*instruction)) ++stretch_;
      if (instruction->has_result() && !has_effect(*instruction) && merge(*instruction)) continue;
      memory_.note(*instruction);
      rewriter_.append(*instruction);
    }
    rewriter_.commit();
  }

private:
  struct Entry {
    Instruction* value = nullptr;
    /// 0 for a value that does not depend on it.
    uint32_t stretch = 0;
    uint32_t last_seen = 0;
  };
  /// In instructions.
  static constexpr uint32_t longest_gap = 4096;

  bool merge(Instruction& value) {
    if (!reads_changing_state(value)) return merge_computation(value);
    const std::optional<Source> known = memory_.find(value);
    if (!known || !transform_.may_apply("cse/load", value)) return false;
    const bool is_whole = (*known)->components == value.components;
    rewriter_.replace(value, is_whole ? **known : rewriter_.alu(Op::mov, {*known}, value.components));
    return true;
  }

  bool merge_computation(Instruction& value) {
    const uint32_t stretch = value.is(Op::phi) || needs_same_lanes(value) ? stretch_ : 0;
    Entry& entry = find(value, stretch);
    const bool is_stale = time_ - std::exchange(entry.last_seen, time_) > longest_gap && value.family() == Family::Alu;
    if (!entry.value || is_stale || !is_available(*entry.value, value) || !transform_.may_apply("cse/value", value)) {
      entry = {&value, stretch, time_};
      return false;
    }
    // What stays must keep the demands of both, and may keep only the promises of both.
    const bool is_exact = entry.value->has(Mark::Exact) || value.has(Mark::Exact);
    entry.value->marks = entry.value->marks & value.marks;
    entry.value->marks.set(Mark::Exact, is_exact);
    rewriter_.replace(value, *entry.value);
    return true;
  }

  /// The entry of an equal value, or else an empty one.
  Entry& find(const Instruction& value, uint32_t stretch) {
    for (size_t slot = mix(hash_of(value), stretch) >> 32;; ++slot) {
      Entry& entry = table_[slot & (table_.size() - 1)];
      if (!entry.value || (entry.stretch == stretch && is_same_computation(*entry.value, value))) return entry;
    }
  }

  bool is_available(const Instruction& earlier, const Instruction& later) const {
    const BlockId home = structure_.block_of(earlier);
    const BlockId block = structure_.block_of(later);
    const BlockId loop = structure_[home].loop;
    return dominators_.dominates(home, block) && (!loop || structure_.is_in_loop(block, loop));
  }

  Transform& transform_;
  Structure structure_;
  DominatorTree dominators_;
  KnownMemory memory_;
  std::span<Entry> table_;
  /// Counts the runs of instructions in which the active lanes stay the same.
  uint32_t stretch_ = 1;
  uint32_t time_ = 0;
  Rewriter rewriter_;
};

}  // namespace

void merge_equal_values(Transform& transform) { ValueMerging(transform).run(); }

}  // namespace aco::nir
