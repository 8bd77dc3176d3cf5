#include "compiler/nir/rules/facts.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/rules/rule.h"
#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using enum Op;

FloatRange either(FloatRange a, FloatRange b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.is_number && b.is_number, a.is_whole && b.is_whole};
}

FloatRange negated(FloatRange a) { return {-a.high, -a.low, a.is_number, a.is_whole}; }

/// If one is NaN, the result is the other.
FloatRange greater(FloatRange a, FloatRange b) {
  FloatRange range = either(a, b);
  if (a.is_number) range.low = std::max(range.low, a.low);
  if (b.is_number) range.low = std::max(range.low, b.low);
  range.is_number = a.is_number || b.is_number;
  return range;
}

bool is_finite(FloatRange a) { return std::isfinite(a.low) && std::isfinite(a.high); }

/// Widens the bounds so that they hold however the result is rounded or flushed.
FloatRange rounded(FloatRange exact, unsigned bits) {
  constexpr double least_normal_half = 0x1p-14;
  const auto lower = [&](double bound) {
    if (bound >= 0 && bound < least_normal_half) return 0.0;
    return bits == 64 ? std::nextafter(bound, -HUGE_VAL)
                      : decode_float(encode_float(bound, bits, Rounding::Down), bits);
  };
  return {lower(exact.low), -lower(-exact.high), exact.is_number, exact.is_whole};
}

FloatRange sum(FloatRange a, FloatRange b) {
  // Only opposite infinities make NaN.
  const FloatRange range{a.low + b.low, a.high + b.high, a.is_number && b.is_number && (is_finite(a) || is_finite(b)),
                         a.is_whole && b.is_whole};
  return std::isnan(range.low) || std::isnan(range.high) ? FloatRange() : range;
}

FloatRange product(FloatRange a, FloatRange b, bool is_square) {
  FloatRange range{.is_whole = a.is_whole && b.is_whole};
  if (is_finite(a) && is_finite(b)) {
    std::tie(range.low, range.high) = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    range.is_number = a.is_number && b.is_number;
  }
  if (is_square || (a.low >= 0 && b.low >= 0)) range.low = std::max(range.low, 0.0);
  return range;
}

FloatRange range_of_result(const Instruction& alu, unsigned depth) {
  const auto of = [&](size_t position) { return ValueFacts::float_range(alu.sources[position], depth); };
  const auto is_square = [&] {
    return alu.sources[0].value == alu.sources[1].value && alu.sources[0].swizzle[0] == alu.sources[1].swizzle[0];
  };
  FloatRange a;
  switch (with_result_size(alu.op, 32)) {
  case b2f32: return {0, 1, true, true};
  case u2f32: return {0, HUGE_VAL, true, true};
  case i2f32: return {-HUGE_VAL, HUGE_VAL, true, true};
  case fsat: return {0, 1, true, false};
  case ffract: return {0, 1, false, false};
  case fsign: return {-1, 1, false, true};
  case fsqrt:
  case fexp2: return {0, HUGE_VAL, false, false};
  case bcsel: return either(of(1), of(2));
  case fneg: return negated(of(0));
  case fabs: a = of(0); return {0, std::max(-a.low, a.high), a.is_number, a.is_whole};
  case fmax: return rounded(greater(of(0), of(1)), alu.bits);
  case fmin: return rounded(negated(greater(negated(of(0)), negated(of(1)))), alu.bits);
  case ffloor:
  case fceil:
  case ftrunc:
  case fround_even: a = of(0); return {std::floor(a.low), std::ceil(a.high), a.is_number, true};
  case fadd: return rounded(sum(of(0), of(1)), alu.bits);
  case fmul: return rounded(product(of(0), of(1), is_square()), alu.bits);
  default: return {};
  }
}

}  // namespace

ValueFacts::ValueFacts(const Program& program, const Shader& shader, Arena& scratch, bool wants_bounds)
    : entries_(shader.id_count(), scratch), first_new_id_(shader.id_count()) {
  for (const Instruction* instruction : shader.body)
    for (const Source source : instruction->sources)
      ++entries_[source->id.index()].readers;
  if (wants_bounds) ranges_.emplace(program, shader, scratch);
}

void ValueFacts::inherit(const Instruction& value, Instruction& old) {
  if (old.bits > 32 || old.components != 1) return;
  const uint64_t bound = known_bound(old);
  entry(value).inherited_bound = static_cast<uint32_t>(std::min<uint64_t>(entry(value).inherited_bound, bound));
}

uint64_t ValueFacts::known_bound(Source source) const {
  if (source->bits > 32) return UINT64_MAX;
  const size_t index = source->id.index();
  if (ranges_ && index < first_new_id_) return ranges_->upper_bound(source);
  return std::min<uint64_t>(entries_[index].inherited_bound, low_bits(source->bits));
}

uint64_t ValueFacts::possible_bits(Source source, unsigned depth) const {
  source = origin_of(source);
  if (source->is(load_const)) return source->data[source.swizzle[0]];
  const uint64_t bits = low_bits(std::bit_width(known_bound(source)));
  return depth == 0 || source->components != 1 ? bits : bits & possible_result_bits(*source, depth - 1);
}

uint64_t ValueFacts::possible_result_bits(const Instruction& alu, unsigned depth) const {
  const auto of = [&](size_t position) { return possible_bits(alu.sources[position], depth); };
  switch (with_result_size(alu.op, 32)) {
  case b2i32: return 1;
  case u2u32: return of(0);
  case iand: return of(0) & of(1);
  case ior:
  case ixor: return of(0) | of(1);
  case bcsel: return of(1) | of(2);
  case iadd: return ~low_bits(std::countr_zero(of(0) | of(1)));
  case imul: return ~low_bits(std::countr_zero(of(0)) + std::countr_zero(of(1)));
  case ishl:
  case ushr: {
    const std::optional<uint64_t> count = constant_of(alu.sources[1]);
    if (!count) return UINT64_MAX;
    return alu.is(ishl) ? of(0) << *count % alu.bits : of(0) >> *count % alu.bits;
  }
  default: return UINT64_MAX;
  }
}

FloatRange ValueFacts::float_range(Source source, unsigned depth) {
  source = origin_of(source);
  if (source->is(load_const)) {
    const double value = decode_float(source->data[source.swizzle[0]], source->bits);
    if (std::isnan(value)) return {};
    const FloatRange range{value, value, true, value == std::floor(value)};
    return source->bits == 64 ? range : rounded(range, source->bits);
  }
  return depth == 0 || source->components != 1 ? FloatRange() : range_of_result(*source, depth - 1);
}

}  // namespace aco::nir
