// Products of integers.
#include <algorithm>

#include "compiler/isel/alu/recipes.h"

namespace aco::isel::alu {
namespace {

using enum nir::Op;
using enum Opcode;

constexpr uint32_t limit_24 = 1 << 24;

bool fits_24_bits(Operand factor) { return factor.has(OperandFlag::Is24Bit) || factor.has(OperandFlag::Is16Bit); }

/// Whether the signed 24-bit multiplier can take `value` and a negative constant.
bool is_small_times_negative(Calculator& calculate, Operand value, Operand constant) {
  return calculate.constant_of(constant) >= 0U - limit_24 / 2 && calculate.upper_bound(value) < limit_24 / 2;
}

/// Of factors that are extended from 16 bits or fewer.
Operand multiply_small(Calculator& calculate, Operand a, Operand b, bool is_signed) {
  return calculate.emit(!calculate.is_vector() ? s_mul_i32 : is_signed ? v_mul_i32_i24 : v_mul_u32_u24, {a, b});
}

/// The upper 64 bits of the product of unsigned numbers, by long multiplication. No partial sum overflows.
Operand multiply_high_wide(Calculator& calculate, Operand a, Operand b) {
  const auto plus = [&](Operand wide, Operand dword) {
    return calculate(iadd, 64, {wide, calculate.pair({dword, 0})});
  };
  const auto product_plus = [&](Operand x, Operand y, Operand dword) {
    return plus(calculate(umul_2x32_64, {x, y}), dword);
  };
  const std::span<const Operand> x = calculate.selector().split(a, 4);
  const std::span<const Operand> y = calculate.selector().split(b, 4);
  const Operand first = product_plus(x[1], y[0], calculate(umul_high, {x[0], y[0]}));
  const Operand second = product_plus(x[0], y[1], calculate.low(first));
  const Operand third = product_plus(x[1], y[1], calculate.high(first));
  return plus(third, calculate.high(second));
}

struct DotProduct {
  nir::Op plain, saturating;
  unsigned bits;
  bool is_first_signed, is_second_signed;
};

constexpr DotProduct dot_products[] = {
    {udot_4x8_uadd, udot_4x8_uadd_sat, 8, false, false},  {sdot_4x8_iadd, sdot_4x8_iadd_sat, 8, true, true},
    {sudot_4x8_iadd, sudot_4x8_iadd_sat, 8, true, false}, {udot_2x16_uadd, udot_2x16_uadd_sat, 16, false, false},
    {sdot_2x16_iadd, sdot_2x16_iadd_sat, 16, true, true},
};

}  // namespace

Operand with_range(Calculator& calculate, Operand factor) {
  if (!factor.is_value()) return factor;
  const uint32_t bound = calculate.upper_bound(factor);
  if (bound < limit_24) factor.set(bound <= UINT16_MAX ? OperandFlag::Is16Bit : OperandFlag::Is24Bit);
  return factor;
}

/// The 24-bit multiplier is four times as quick as the full one.
Operand multiply(Calculator& calculate, const Step& step) {
  if (step.bits < 32) return multiply_small(calculate, step.a, step.b, false);
  const Operand a = with_range(calculate, step.a);
  const Operand b = with_range(calculate, step.b);
  if (!calculate.is_vector()) return calculate.emit(s_mul_i32, {a, b});
  const auto fits = [](Operand factor) {
    return factor.is_constant() ? factor.bits() < limit_24 : fits_24_bits(factor);
  };
  if (fits(a) && fits(b)) return calculate.emit(v_mul_u32_u24, {a, b});
  if (is_small_times_negative(calculate, a, b) || is_small_times_negative(calculate, b, a))
    return calculate.emit(v_mul_i32_i24, {a, b});
  return calculate.emit(v_mul_lo_u32, {a, b});
}

Operand multiply_wide(Calculator& calculate, const Step& step) {
  const std::span<const Operand> a = calculate.selector().split(step.a, 4);
  const std::span<const Operand> b = calculate.selector().split(step.b, 4);
  const Operand product = calculate(umul_2x32_64, {a[0], b[0]});
  Operand high = calculate.high(product);
  for (size_t i = 0; i < 2; ++i)
    if (!a[i].is_constant(0) && !b[1 - i].is_constant(0))
      high = calculate(iadd, {high, calculate(imul, {a[i], b[1 - i]})});
  return calculate.pair({calculate.low(product), high});
}

Operand multiply_high(Calculator& calculate, const Step& step) {
  const bool is_signed = step.is_signed();
  if (step.bits < 32) {
    const Operand a = calculate.extend(step.a, step.bits, is_signed);
    const Operand b = calculate.extend(step.b, step.bits, is_signed);
    return calculate(ushr, {multiply_small(calculate, a, b, is_signed), step.bits});
  }
  if (step.bits == 32) {
    const bool is_small = calculate.upper_bound(step.b) < limit_24 && calculate.upper_bound(step.a) < limit_24;
    return calculate.emit(is_small ? v_mul_hi_u32_u24 : v_mul_hi_u32, {step.a, step.b});
  }
  Operand high = multiply_high_wide(calculate, step.a, step.b);
  if (!is_signed) return high;
  // Read as unsigned, a negative factor is too large by 2^64, and the upper half by the other factor.
  for (const auto& [factor, other] : {std::pair(step.a, step.b), std::pair(step.b, step.a)}) {
    const Operand sign = calculate(ishr, {calculate.high(factor), 31});
    high = calculate(isub, 64, {high, calculate(iand, 64, {other, calculate.pair({sign, sign})})});
  }
  return high;
}

Operand multiply_24(Calculator& calculate, const Step& step) {
  const auto cut = [&](Operand factor) {
    if (calculate.upper_bound(factor) < limit_24 >> step.is_signed()) return factor;
    return calculate(step.is_signed() ? ibfe : ubfe, {factor, 0, 24});
  };
  return calculate.emit(s_mul_i32, {cut(step.a), cut(step.b)});
}

Operand multiply_to_wide(Calculator& calculate, const Step& step) {
  const Opcode whole = step.is_signed() ? v_mad_i64_i32 : v_mad_u64_u32;
  if (calculate.is_vector() && calculate.has(whole)) return calculate.emit(whole, {step.a, step.b, 0});
  return calculate.pair(
      {calculate(imul, {step.a, step.b}), calculate(step.is_signed() ? imul_high : umul_high, {step.a, step.b})});
}

Operand sum_products(Calculator& calculate, const Step& step) {
  const DotProduct& dot = *std::ranges::find_if(
      dot_products, [&](const DotProduct& row) { return step.is(row.plain) || step.is(row.saturating); });
  const bool saturates = step.is(dot.saturating);
  const bool is_signed = dot.is_first_signed;
  if (dot.bits == 8 && calculate.has(v_dot4_i32_iu8)) {
    // The neg bits say which sources are signed.
    const Emitted sum =
        calculate.emit(v_dot4_i32_iu8, {negated(step.a), dot.is_second_signed ? negated(step.b) : step.b, step.c});
    return saturates ? sum.clamped() : sum;
  }

  Selector& selector = calculate.selector();
  const bool saturates_each = saturates && !is_signed && dot.bits == 16;
  Operand sum = saturates && !saturates_each ? Operand::constant(0) : step.c;
  for (unsigned i = 0; i < 32 / dot.bits; ++i) {
    const Operand a = selector.extract(step.a, i, dot.bits, dot.is_first_signed);
    const Operand b = selector.extract(step.b, i, dot.bits, dot.is_second_signed);
    sum = saturates_each ? calculate(uadd_sat, {sum, multiply_small(calculate, a, b, false)})
                         : calculate.emit(is_signed ? v_mad_i32_i24 : v_mad_u32_u24, {a, b, sum});
  }
  if (!saturates || saturates_each) return sum;
  // Two signed products of 16 bits can come to 2^31, which only fits when it is negated.
  if (dot.bits == 16) return calculate(isub_sat, {step.c, calculate(ineg, {sum})});
  return calculate(is_signed ? iadd_sat : uadd_sat, {step.c, sum});
}

}  // namespace aco::isel::alu
