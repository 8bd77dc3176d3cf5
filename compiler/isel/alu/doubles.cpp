// What the VALU lacks for doubles: subtraction, and on gfx6 every kind of rounding.
#include "compiler/isel/alu/recipes.h"

namespace aco::isel::alu {
namespace {

using enum nir::Op;
using enum Opcode;

constexpr uint32_t upper_half_of_one = 0x3ff00000;

/// `magnitude` with the sign of `model`. Both are upper halves.
Operand with_sign_of(Calculator& calculate, Term magnitude, Operand model) {
  return calculate(bitfield_select, {~sign_bit, magnitude, model});
}

/// It does not depend on the rounding mode, since every sum in it is exact.
Operand round_exactly(Calculator& calculate, Operand value) {
  const Operand half = power_of_two(calculate, -1, 64);
  const Operand whole = calculate(ftrunc, 64, {value});
  const Operand rest = calculate(fsub, 64, {value, whole});
  const Operand is_odd = calculate(fneo, 64, {calculate.emit(v_fract_f64, {calculate(fmul, 64, {whole, half})}), 0});
  const Operand is_tie_upwards = calculate(iand, 1, {calculate.emit(v_cmp_eq_f64, {absolute(rest), half}), is_odd});
  const Operand grows = calculate(ior, 1, {calculate.emit(v_cmp_gt_f64, {absolute(rest), half}), is_tie_upwards});
  const Operand step = with_sign_of(calculate, calculate(bcsel, {grows, upper_half_of_one, 0}), calculate.high(value));
  return calculate(fadd, 64, {whole, calculate.pair({0, step})});
}

}  // namespace

Operand subtract_doubles(Calculator& calculate, const Step& step) {
  return calculate.emit(calculate.has(v_add_f64) ? v_add_f64 : v_add_f64_e64,
                        {calculate.with_sign_changes(step.a), negated(calculate.with_sign_changes(step.b))});
}

/// Clears the bits after the point: below 1, all but the sign.
Operand truncate_double(Calculator& calculate, const Step& step) {
  constexpr unsigned exponent_bits = 11;
  constexpr unsigned bias = 1023;
  const Operand exponent = calculate(ubfe, {calculate.high(step.a), 20, exponent_bits});
  const Operand kept = calculate(isub, {exponent, bias - exponent_bits});
  const Operand count = calculate(bcsel, {calculate(ige, {kept, exponent_bits}), calculate(imin, {kept, 63}), 0});
  const Operand dropped = calculate(ushr, 64, {calculate.number(INT64_MAX, 64), count});
  return calculate(bitfield_select, 64, {dropped, calculate.number(0, 64), step.a});
}

Operand round_double_one_way(Calculator& calculate, const Step& step) {
  const bool is_down = step.is(ffloor);
  const Operand whole = calculate(ftrunc, 64, {step.a});
  const Operand is_off = is_down ? calculate(flt, 64, {step.a, whole}) : calculate(flt, 64, {whole, step.a});
  // Adding -0 keeps either zero. Adding +0 needs no literal.
  const uint32_t zero = is_down || calculate.selector().must_keep_signed_zeros(64) ? sign_bit : 0;
  const Operand change = calculate(bcsel, {is_off, upper_half_of_one | (is_down ? sign_bit : 0), zero});
  return calculate(fadd, 64, {whole, calculate.pair({0, change})});
}

/// From 2^52 on, doubles are whole numbers. Adding that much therefore rounds.
Operand round_double_to_even(Calculator& calculate, const Step& step) {
  if (calculate.float_mode().round16_64 != Rounding::NearestEven) return round_exactly(calculate, step.a);
  const Operand limit = power_of_two(calculate, 52, 64);
  const Operand offset = calculate.pair({0, with_sign_of(calculate, calculate.high(limit), calculate.high(step.a))});
  Operand rounded = calculate(fsub, 64, {calculate(fadd, 64, {step.a, offset}), offset});
  if (calculate.selector().must_keep_signed_zeros(64)) {
    const Operand high = calculate.high(rounded);
    rounded = calculate.pair({calculate.low(rounded), with_sign_of(calculate, high, calculate.high(step.a))});
  }
  // A NaN takes the way of the sums, which make it quiet.
  return calculate(bcsel, 64, {calculate.emit(v_cmp_nge_f64, {absolute(step.a), limit}), rounded, step.a});
}

}  // namespace aco::isel::alu
