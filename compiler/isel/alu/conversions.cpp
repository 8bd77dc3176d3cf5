// Conversions between sizes and types.
#include <array>

#include "compiler/isel/alu/recipes.h"

namespace aco::isel::alu {
namespace {

using enum nir::Op;
using enum Opcode;

/// A double as an f32 that is cut short, and odd if anything was lost. Rounding that again gives what rounding the
/// double would.
Operand round_to_odd(Calculator& calculate, Operand value) {
  const Operand single = calculate(f2f32, 64, {value});
  const Operand again = calculate(f2f64, {single});
  const Operand has_grown = calculate.emit(v_cmp_gt_f64, {absolute(again), absolute(value)});
  const Operand cut = calculate(isub, {single, calculate(b2i32, {has_grown})});
  return calculate(ior, {cut, calculate(b2i32, {calculate(fneo, 64, {again, value})})});
}

}  // namespace

Operand keep(Calculator& /*calculate*/, const Step& step) { return step.a; }

Operand resize(Calculator& calculate, const Step& step) {
  const unsigned bits = step.result_bits();
  if (bits <= step.bits) return step.bits == 64 && bits < 64 ? calculate.low(step.a) : step.a;
  const Operand dword = calculate.extend(step.a, step.bits, step.is_signed());
  if (bits < 64) return dword;
  return calculate.pair({dword, step.is_signed() ? Term(calculate(ishr, {dword, 31})) : 0});
}

Operand join_halves(Calculator& calculate, const Step& step) {
  std::array halves{step.a, step.b};
  for (Operand& half : halves)
    if (const std::optional<uint64_t> constant = calculate.constant_of(half); constant && half.is_value())
      half = Operand::constant(calculate.selector().target(), *constant, step.bits / 8);
  return calculate.selector().join(halves, step.bits / 8, step.a.is_vgpr() || step.b.is_vgpr());
}

Operand pick_half(Calculator& calculate, const Step& step) {
  const bool is_upper = step.is(unpack_32_2x16_split_y) || step.is(unpack_64_2x32_split_y);
  return calculate.selector().split(step.a, step.bits / 16)[is_upper];
}

// ---- Integers and floats ----

Operand byte_to_half(Calculator& calculate, const Step& step) {
  return calculate(step.op, 16, {calculate.extend(step.a, 8, step.is_signed())});
}

/// What an f32 cannot hold exactly is beyond the range of an f16, so nothing is rounded twice.
Operand integer_to_half(Calculator& calculate, const Step& step) {
  return calculate(f2f16, {calculate(step.is_signed() ? i2f32 : u2f32, step.bits, {step.a})});
}

/// Converts the 32 bits from the highest one that is set. The last of them says whether any later bit is set.
Operand wide_to_single(Calculator& calculate, const Step& step) {
  if (step.is_signed()) {
    const Operand magnitude = calculate(u2f32, 64, {calculate(iabs, 64, {step.a})});
    return calculate(bitfield_select, {~sign_bit, magnitude, calculate.high(step.a)});
  }
  const Operand zeros = calculate(uclz, {calculate.high(step.a)});
  const Operand normal = calculate(ishl, 64, {step.a, zeros});
  const Operand top = calculate(ior, {calculate.high(normal), calculate(umin, {calculate.low(normal), 1})});
  return calculate(ldexp, {calculate(u2f32, {top}), calculate(isub, {32, zeros})});
}

Operand wide_to_double(Calculator& calculate, const Step& step) {
  const Operand upper = calculate(ldexp, 64, {calculate(step.op, {calculate.high(step.a)}), 32});
  return calculate(fadd, 64, {upper, calculate(u2f64, {calculate.low(step.a)})});
}

/// Splits the magnitude at 2^32, which is exact.
Operand float_to_wide(Calculator& calculate, const Step& step) {
  const unsigned bits = step.bits;
  const bool is_signed = step.is(f2i64);
  if (bits == 16) return calculate(i2i64, {calculate(f2i32, 16, {step.a})});
  const Operand whole = calculate(ftrunc, bits, {is_signed ? calculate(fabs, bits, {step.a}) : step.a});
  const Operand high = calculate(f2u32, bits, {calculate(fmul, bits, {whole, power_of_two(calculate, -32, bits)})});
  const Operand rest = calculate(
      ffma, bits, {calculate(bits == 64 ? u2f64 : u2f32, {high}), power_of_two(calculate, 32, bits, true), whole});
  const Operand magnitude = calculate.pair({calculate(f2u32, bits, {rest}), high});
  if (!is_signed) return magnitude;
  const Operand sign = calculate(ishr, {bits == 64 ? calculate.high(step.a) : step.a, 31});
  const Operand signs = calculate.pair({sign, sign});
  return calculate(isub, 64, {calculate(ixor, 64, {magnitude, signs}), signs});
}

// ---- Halves ----

Operand round_to_half(Calculator& calculate, const Step& step) {
  if (step.bits == 64) return calculate(step.op, {round_to_odd(calculate, step.a)});
  const Rounding wanted = step.is(f2f16_rtz) ? Rounding::TowardZero : Rounding::NearestEven;
  if (calculate.float_mode().round16_64 == wanted) return calculate(f2f16, {step.a});
  if (step.is(f2f16_rtz)) return calculate(pack_half_2x16_rtz_split, {step.a, 0});
  return calculate.emit(calculate.is_vector() ? p_v_cvt_f16_f32_rtne : p_s_cvt_f16_f32_rtne, {step.a});
}

Operand pack_halves(Calculator& calculate, const Step& step) {
  if (calculate.float_mode().round16_64 == Rounding::TowardZero)
    return calculate(pack_half_2x16_rtz_split, {step.a, step.b});
  return calculate(pack_32_2x16_split, 16, {calculate(f2f16, {step.a}), calculate(f2f16, {step.b})});
}

Operand unpack_half(Calculator& calculate, const Step& step) {
  return calculate(f2f32, 16, {calculate.selector().split(step.a, 2)[step.is(unpack_half_2x16_split_y)]});
}

}  // namespace aco::isel::alu
