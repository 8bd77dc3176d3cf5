// Float operations that take several instructions, or that depend on the float mode.
//
// Where NIR leaves the sign of a zero or the answer to a NaN open, these give what Mesa's compiler does, so that the
// two can be compared by executing.
#include <algorithm>

#include "compiler/isel/alu/recipes.h"

namespace aco::isel::alu {
namespace {

using enum nir::Op;
using enum Opcode;

// Bits of v_cmp_class's mask.
constexpr uint32_t nan_classes = 0b11;
constexpr uint32_t negative_denormal_class = 1 << 4;
constexpr uint32_t negative_finite_classes = 0b111 << 3;

Opcode by_size(unsigned bits, Opcode half, Opcode single, Opcode wide) {
  return bits == 16 ? half : bits == 32 ? single : wide;
}

Opcode product_opcode(const Calculator& calculate, unsigned bits) {
  return by_size(bits, v_mul_f16, v_mul_f32, calculate.has(v_mul_f64) ? v_mul_f64 : v_mul_f64_e64);
}

Operand one(Calculator& calculate, unsigned bits, bool is_negative = false) {
  return power_of_two(calculate, 0, bits, is_negative);
}

/// Whether a denormal would pass through min, max or med3 although the shader demands that it be flushed.
bool must_flush_by_hand(const Calculator& calculate, unsigned bits) {
  return !calculate.has(Feature::MinMaxFlushDenormals) && calculate.selector().must_flush_denormals(bits);
}

/// Whether the magnitude of an f32 is less than 2 to the power of `exponent`.
Operand is_below(Calculator& calculate, Operand value, int exponent) {
  const Operand limit = power_of_two(calculate, exponent, 32);
  if (calculate.is_vector()) return calculate.emit(v_cmp_lt_f32, {absolute(value), limit});
  return calculate(ult, {calculate(iand, {value, ~sign_bit}), limit});
}

struct Approximation {
  nir::Op op;
  Opcode vector, scalar, scalar_half;
  /// If the argument is 2^24 times too large, the result must be multiplied by 2 to the power of this.
  int correction;
};

constexpr Approximation approximations[] = {
    {frcp, v_rcp_f32, v_s_rcp_f32, v_s_rcp_f16, 24},      {frsq, v_rsq_f32, v_s_rsq_f32, v_s_rsq_f16, 12},
    {fsqrt, v_sqrt_f32, v_s_sqrt_f32, v_s_sqrt_f16, -12}, {flog2, v_log_f32, v_s_log_f32, v_s_log_f16, 0},
    {fexp2, v_exp_f32, v_s_exp_f32, v_s_exp_f16, 0},
};

}  // namespace

Operand power_of_two(Calculator& calculate, int exponent, unsigned bits, bool is_negative) {
  const unsigned fraction_bits = bits == 16 ? 10 : bits == 32 ? 23 : 52;
  const uint64_t biased = low_bits(bits - fraction_bits - 2) + exponent;
  return calculate.number(uint64_t{is_negative} << (bits - 1) | biased << fraction_bits, bits);
}

Operand fuse_unless_zero(Calculator& calculate, const Step& step) {
  const auto unless_zero = [&](Operand factor, Operand other) {
    return calculate(bcsel, {calculate(fneu, {other, 0}), factor, 0});
  };
  return calculate(ffma, {unless_zero(step.a, step.b), unless_zero(step.b, step.a), step.c});
}

Operand pick_float(Calculator& calculate, const Step& step) {
  const bool has_short_form = step.bits == 64 && calculate.has(v_min_f64);
  const Opcode opcode = step.is(fmin)
                            ? by_size(step.bits, v_min_f16, v_min_f32, has_short_form ? v_min_f64 : v_min_f64_e64)
                            : by_size(step.bits, v_max_f16, v_max_f32, has_short_form ? v_max_f64 : v_max_f64_e64);
  const Operand picked =
      calculate.emit(opcode, {calculate.with_sign_changes(step.a), calculate.with_sign_changes(step.b)});
  return must_flush_by_hand(calculate, step.bits) ? calculate(fmul, step.bits, {one(calculate, step.bits), picked})
                                                  : picked;
}

/// A product with 1 obeys the denormal mode, and `opt` turns it into a modifier. That of doubles is slow.
Operand change_sign(Calculator& calculate, const Step& step) {
  const bool negates = step.is(fneg);
  if (step.bits == 64 && !calculate.selector().must_flush_denormals(64)) {
    const Operand high = calculate(negates ? ixor : iand, {calculate.high(step.a), negates ? sign_bit : ~sign_bit});
    return calculate.pair({calculate.low(step.a), high});
  }
  if (calculate.is_vector() || step.bits == 64) {
    return calculate.emit(product_opcode(calculate, step.bits),
                          {one(calculate, step.bits, negates), negates ? step.a : absolute(step.a)});
  }
  if (negates) return calculate(fmul, step.bits, {one(calculate, step.bits, true), step.a});
  const Operand magnitude = calculate(iand, {step.a, (1U << (step.bits - 1)) - 1});
  if (!calculate.selector().must_flush_denormals(step.bits)) return magnitude;
  return calculate(fmul, step.bits, {one(calculate, step.bits), magnitude});
}

Operand saturate_float(Calculator& calculate, const Step& step) {
  const unsigned bits = step.bits;
  if (!calculate.is_vector()) return calculate(fmin, bits, {calculate(fmax, bits, {step.a, 0}), one(calculate, bits)});
  const Opcode median = by_size(bits, v_med3_f16, v_med3_f32, none);
  if (calculate.has(median) && !must_flush_by_hand(calculate, bits))
    return calculate.emit(median, {0, one(calculate, bits), step.a});
  return calculate.emit(product_opcode(calculate, bits), {one(calculate, bits), step.a}).clamped();
}

Operand take_float_sign(Calculator& calculate, const Step& step) {
  const unsigned bits = step.bits;
  if (calculate.is_vector() && bits == 32) {
    // Zero times infinity is zero here.
    const Operand extreme = calculate(fmulz, {power_of_two(calculate, 128, 32), step.a});
    return calculate.emit(v_med3_f32, {one(calculate, 32), extreme, one(calculate, 32, true)});
  }
  // Adding zero leaves no negative zero, and then the sign is that of the same bits as an integer.
  if (calculate.is_vector() && bits == 16)
    return calculate(i2f16, 16, {calculate(isign, 16, {calculate(fadd, 16, {0, step.a})})});

  const auto top = [&](Operand value) { return bits == 64 ? calculate.high(value) : value; };
  const Operand unless_negative =
      calculate(bcsel, {calculate(flt, bits, {0, step.a}), top(one(calculate, bits)), top(step.a)});
  const Operand sign =
      calculate(bcsel, {calculate(fge, bits, {step.a, 0}), unless_negative, top(one(calculate, bits, true))});
  return bits == 64 ? calculate.pair({0, sign}) : sign;
}

Operand take_fraction(Calculator& calculate, const Step& step) {
  if (!calculate.is_vector()) return calculate(fsub, step.bits, {step.a, calculate(ffloor, step.bits, {step.a})});
  const Operand fraction = calculate.emit(v_fract_f64, {calculate.with_sign_changes(step.a)});
  if (!calculate.has(Feature::DoubleFractBug)) return fraction;
  // The double before 1 has the bits of 1, less one.
  const Operand is_one = calculate(fge, 64, {fraction, one(calculate, 64)});
  return calculate(bcsel, 64, {is_one, calculate.number(one(calculate, 64).bits64() - 1, 64), fraction});
}

Operand take_float_apart(Calculator& calculate, const Step& step) {
  if (step.bits == 16) return calculate.extend(calculate.emit(v_frexp_exp_i16_f16, {step.a}), 16, true);
  const bool is_wide = step.bits == 64;
  const Operand part = step.is(frexp_sig)
                           ? calculate.emit(is_wide ? v_frexp_mant_f64 : v_frexp_mant_f32, {step.a})
                           : calculate.emit(is_wide ? v_frexp_exp_i32_f64 : v_frexp_exp_i32_f32, {step.a});
  if (!calculate.has(Feature::DoubleFractBug)) return part;
  // The significand of a NaN is right as it is: a quiet NaN.
  const uint32_t classes = negative_finite_classes | (step.is(frexp_sig) ? nan_classes : 0);
  const Operand is_right =
      calculate.emit(is_wide ? v_cmp_class_f64 : v_cmp_class_f32, {negated(absolute(step.a)), classes});
  return calculate(bcsel, step.result_bits(), {is_right, part, step.is(frexp_sig) ? Term(step.a) : 0});
}

/// v_ldexp_f16 reads 16 bits of the exponent.
Operand scale_half(Calculator& calculate, const Step& step) {
  if (const std::optional<uint64_t> exponent = calculate.constant_of(step.b))
    return calculate.emit(v_ldexp_f16, {step.a, std::clamp(static_cast<int>(*exponent), -64, 64)});
  const bool fits = calculate.upper_bound(step.b) <= INT16_MAX;
  return calculate.emit(v_ldexp_f16, {step.a, fits ? step.b : calculate(pack_sint_2x16, {step.b, 0})});
}

/// What would be a denormal f16 becomes zero.
Operand quantize(Calculator& calculate, const Step& step) {
  const Operand rounded = calculate(f2f32, 16, {calculate(f2f16_rtne, step.bits, {step.a})});
  const Term zero =
      calculate.selector().must_keep_signed_zeros(step.bits) ? Term(calculate(iand, {rounded, sign_bit})) : 0;
  const Operand result = calculate(bcsel, {is_below(calculate, rounded, -14), zero, rounded});
  return calculate(step.bits == 16 ? f2f16 : step.bits == 32 ? f2f32 : f2f64, {result});
}

/// These flush a denormal f32 in any mode. Where the mode keeps them, such an argument is scaled up first.
Operand approximate(Calculator& calculate, const Step& step) {
  const Approximation& row = *std::ranges::find(approximations, step.op, &Approximation::op);
  // The scalar forms for f16 take no inline constant.
  if (step.bits == 16) return calculate.emit(row.scalar_half, {calculate.selector().in_sgprs(step.a)});
  const Opcode opcode = calculate.is_vector() ? row.vector : row.scalar;
  const Denormals mode = calculate.float_mode().denormals32;
  if (mode == Denormals::Flush || mode == Denormals::KeepResults) return calculate.emit(opcode, {step.a});

  const Operand is_denormal =
      calculate.is_vector() ? calculate.emit(v_cmp_class_f32, {negated(absolute(step.a)), negative_denormal_class})
                            : is_below(calculate, step.a, -126);
  const auto scaled = [&](Operand value, int exponent) {
    if (calculate.is_vector()) return calculate(ldexp, {value, calculate(bcsel, {is_denormal, exponent, 0})});
    return calculate(
        fmul, {value, calculate(bcsel, {is_denormal, power_of_two(calculate, exponent, 32), one(calculate, 32)})});
  };
  const Operand result = calculate.emit(opcode, {scaled(step.a, 24)});
  if (!step.is(flog2)) return scaled(result, row.correction);
  return calculate(fsub, {result, calculate(bcsel, {is_denormal, std::bit_cast<uint32_t>(24.0F), 0})});
}

Operand take_sine(Calculator& calculate, const Step& step) {
  const Operand turns = calculate.has(Feature::FullRangeSine) ? step.a : calculate(ffract, step.bits, {step.a});
  const bool is_half = step.bits == 16;
  return calculate.emit(step.is(fsin_amd) ? (is_half ? v_sin_f16 : v_sin_f32) : (is_half ? v_cos_f16 : v_cos_f32),
                        {turns});
}

}  // namespace aco::isel::alu
