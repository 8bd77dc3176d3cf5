// The words of the rules' conditions and computed numbers.
#pragma once

#include <bit>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/rules/match.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {

class RuleTerms {
public:
  explicit RuleTerms(Match& match) : match_(match) {}

protected:
  /// A `#k` of the pattern. It counts as an unsigned number.
  struct Constant {
    uint64_t value;
    unsigned bits;

    operator uint64_t() const { return value; }
  };

  Source slot(unsigned index) const { return match_.slot(index); }
  Constant number(unsigned index) const { return {slot(index)->data[slot(index).swizzle[0]], slot(index)->bits}; }
  void set_number(unsigned index, uint64_t value) { match_.number(index) = value; }

  static int64_t as_signed(Constant k) { return sign_extend(k, k.bits); }
  static double as_float(Constant k) { return decode_float(k, k.bits); }
  static bool is_power_of_two(uint64_t k) { return std::has_single_bit(k); }
  static bool is_low_mask(uint64_t k) { return k != 0 && (k & (k + 1)) == 0; }
  static unsigned low_zeros(uint64_t k) { return std::countr_zero(k); }
  static unsigned count_ones(uint64_t k) { return std::popcount(k); }
  /// A float of the size of `value` holds it with full precision.
  static bool is_normal(double number, Source value) {
    const int limit = value->bits == 16 ? 14 : value->bits == 32 ? 126 : 1022;
    return std::isnormal(number) && std::abs(std::ilogb(number)) <= limit;
  }

  static unsigned size(Source value) { return value->bits; }
  static uint64_t all_ones(Source value) { return low_bits(value->bits); }
  static bool is_constant(Source value) { return value->is(Op::load_const); }
  bool is_read_once(Source value) const { return match_.context.facts.is_read_once(*value); }
  uint64_t bound(Source value) const { return match_.context.facts.upper_bound(value); }
  uint64_t possible_bits(Source value) const { return match_.context.facts.possible_bits(value); }
  /// Its sign bit is clear.
  bool is_natural(Source value) const { return bound(value) <= all_ones(value) / 2; }
  static FloatRange range(Source value) { return ValueFacts::float_range(value); }
  static bool is_within(Source value, double low, double high) {
    const FloatRange known = range(value);
    return known.is_number && known.low >= low && known.high <= high;
  }

  bool has(Feature feature) const { return match_.context.target.has(feature); }

private:
  Match& match_;
};

}  // namespace aco::nir
