// What rules can ask about values. It stays true while a sweep replaces them.
#pragma once

#include <cmath>
#include <optional>

#include "compiler/nir/ranges.h"

namespace aco::nir {

/// Where a float lies, unless it is NaN.
struct FloatRange {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  bool is_number = false;  ///< It is never NaN.
  bool is_whole = false;   ///< It has no fraction.
};

class ValueFacts {
public:
  /// Without `wants_bounds`, the answers come from a value's nearest sources alone.
  ValueFacts(const Program& program, const Shader& shader, Arena& scratch, bool wants_bounds);

  /// How many sources read the value. Whoever changes the shader keeps this true.
  uint32_t& readers(const Instruction& value) { return entry(value).readers; }
  bool is_read_once(const Instruction& value) const { return entries_[value.id.index()].readers == 1; }
  /// Nothing reads it any more, and it is to go.
  bool& is_dropped(const Instruction& value) { return entry(value).is_dropped; }
  /// `value` takes the place of `old`, so what was known of that holds for it.
  void inherit(const Instruction& value, Instruction& old);

  /// As an unsigned number.
  uint64_t upper_bound(Source source) const { return std::min(known_bound(source), possible_bits(source)); }
  /// The bits that are not known to be zero.
  uint64_t possible_bits(Source source, unsigned depth = search_depth) const;
  static FloatRange float_range(Source source, unsigned depth = search_depth);

private:
  static constexpr unsigned search_depth = 4;

  struct Entry {
    uint32_t readers = 0;
    uint32_t inherited_bound = UINT32_MAX;
    bool is_dropped = false;
  };

  Entry& entry(const Instruction& value) {
    if (value.id.index() >= entries_.size()) entries_.resize(value.id.index() + 1);
    return entries_[value.id.index()];
  }
  uint64_t known_bound(Source source) const;
  uint64_t possible_result_bits(const Instruction& alu, unsigned depth) const;

  ArenaVector<Entry> entries_;
  /// Of the values that were there at the start.
  std::optional<Ranges> ranges_;
  size_t first_new_id_;
};

}  // namespace aco::nir
