// Sums and differences of integers, and their order.
#include "compiler/isel/alu/recipes.h"

namespace aco::isel::alu {
namespace {

using enum nir::Op;
using enum Opcode;

struct Carried {
  Operand value;
  /// A boolean: the carry or the borrow.
  Operand carry;
};

bool subtracts(const Step& step) {
  return step.is(isub) || step.is(usub_borrow) || step.is(usub_sat) || step.is(isub_sat);
}

/// For 32 or 64 bits.
Carried add_with_carry(Calculator& calculate, const Step& step) {
  struct Chain {
    Opcode first, long_first, next;
  };
  constexpr Chain chains[2][2] = {
      {{s_add_u32, none, s_addc_u32}, {s_sub_u32, none, s_subb_u32}},
      {{v_add_co_u32, v_add_co_u32_e64, v_addc_co_u32}, {v_sub_co_u32, v_sub_co_u32_e64, v_subb_co_u32}}};
  const Chain& chain = chains[calculate.is_vector()][subtracts(step)];
  const Opcode first = calculate.has(chain.first) ? chain.first : chain.long_first;
  const Emitted low = calculate.emit(first, {calculate.low(step.a), calculate.low(step.b)});
  if (step.bits == 32) return {low, low.flag()};
  const Emitted high = calculate.emit(chain.next, {calculate.high(step.a), calculate.high(step.b), low.flag()});
  return {calculate.pair({low, high}), high.flag()};
}

/// For 8 or 16 bits, as 32 bits that cannot overflow.
Operand add_exactly(Calculator& calculate, const Step& step) {
  return calculate(subtracts(step) ? isub : iadd, {calculate.extend(step.a, step.bits, step.is_signed()),
                                                   calculate.extend(step.b, step.bits, step.is_signed())});
}

/// -1 for a negative number, else 0.
Operand spread_sign(Calculator& calculate, Operand value, unsigned bits) {
  return calculate(ishr, {bits == 64 ? calculate.high(value) : value, 31});
}

}  // namespace

Operand add(Calculator& calculate, const Step& step) {
  const nir::Instruction& instruction = calculate.instruction();
  Flags<DefinitionFlag> flags;
  flags.set(DefinitionFlag::NoUnsignedWrap, instruction.has(nir::Mark::NoUnsignedWrap) && instruction.bits == 32);
  const Opcode opcode = !calculate.is_vector() ? s_add_u32 : calculate.has(v_add_u32) ? v_add_u32 : v_add_co_u32;
  return calculate.emit(opcode, {step.a, step.b}).with(flags);
}

Operand add_in_halves(Calculator& calculate, const Step& step) { return add_with_carry(calculate, step).value; }

Operand negate(Calculator& calculate, const Step& step) {
  return calculate(isub, step.bits, {calculate.number(0, step.bits), step.a});
}

Operand take_magnitude(Calculator& calculate, const Step& step) {
  if (step.bits < 32 && !(step.bits == 16 && calculate.has(Feature::Alu16Bit)))
    return calculate(iabs, {calculate.extend(step.a, step.bits, true)});
  if (step.bits < 64) return calculate(imax, step.bits, {step.a, calculate(ineg, step.bits, {step.a})});
  const Operand sign = spread_sign(calculate, step.a, 64);
  const Operand signs = calculate.pair({sign, sign});
  return calculate(isub, 64, {calculate(ixor, 64, {step.a, signs}), signs});
}

Operand take_sign(Calculator& calculate, const Step& step) {
  if (step.bits == 64) {
    const Operand sign = spread_sign(calculate, step.a, 64);
    const Operand is_not_zero = calculate(ine, 64, {step.a, calculate.number(0, 64)});
    return calculate.pair({calculate(ior, {sign, calculate(b2i32, {is_not_zero})}), sign});
  }
  if (!calculate.is_vector()) return calculate(imin, {calculate(imax, {step.a, -1}), 1});
  if (step.bits == 16) return calculate.emit(v_med3_i16, {-1, step.a, 1});
  return calculate.emit(v_med3_i32, {-1, calculate.extend(step.a, step.bits, true), 1});
}

Operand take_carry(Calculator& calculate, const Step& step) {
  if (step.bits < 32) return calculate(ushr, {add_exactly(calculate, step), subtracts(step) ? 31 : step.bits});
  return calculate(step.bits == 64 ? b2i64 : b2i32, step.bits, {add_with_carry(calculate, step).carry});
}

Operand saturate_unsigned(Calculator& calculate, const Step& step) {
  if (step.bits < 32) {
    const Operand exact = add_exactly(calculate, step);
    return subtracts(step) ? calculate(imax, {exact, 0}) : calculate(umin, {exact, (1U << step.bits) - 1});
  }
  const auto [value, carry] = add_with_carry(calculate, step);
  return calculate(bcsel, step.bits, {carry, calculate.number(subtracts(step) ? 0 : UINT64_MAX, step.bits), value});
}

Operand saturate_signed(Calculator& calculate, const Step& step) {
  const unsigned bits = step.bits;
  if (bits < 32) {
    const int highest = (1 << (bits - 1)) - 1;
    return calculate(imin, {calculate(imax, {add_exactly(calculate, step), -highest - 1}), highest});
  }
  // Only the end of the range that has the first source's sign can be passed.
  const Operand sign = spread_sign(calculate, step.a, bits);
  const Operand top = calculate(ixor, {sign, INT32_MAX});
  if (bits == 32 && !calculate.is_vector()) {
    const Emitted wrapped = calculate.emit(subtracts(step) ? s_sub_i32 : s_add_i32, {step.a, step.b});
    return calculate(bcsel, {wrapped.flag(), top, wrapped});
  }
  const Operand bound = bits == 64 ? calculate.pair({calculate(inot, {sign}), top}) : top;
  const Operand wrapped = calculate(subtracts(step) ? isub : iadd, bits, {step.a, step.b});
  const Operand has_fallen = calculate(ilt, bits, {wrapped, step.a});
  const Operand zero = calculate.number(0, bits);
  const Operand must_fall =
      subtracts(step) ? calculate(ilt, bits, {zero, step.b}) : calculate(ilt, bits, {step.b, zero});
  return calculate(bcsel, bits, {calculate(ixor, 1, {has_fallen, must_fall}), bound, wrapped});
}

Operand pick_extreme(Calculator& calculate, const Step& step) {
  const Operand is_less = calculate(step.is_signed() ? ilt : ult, 64, {step.a, step.b});
  const bool wants_less = step.is(imin) || step.is(umin);
  return calculate(bcsel, 64, {is_less, wants_less ? step.a : step.b, wants_less ? step.b : step.a});
}

/// The SALU orders 64 bits by the borrow of their difference.
Operand compare_wide(Calculator& calculate, const Step& step) {
  if (step.is(ieq)) return calculate(inot, 1, {calculate(ine, 64, {step.a, step.b})});
  if (step.is(ine)) return calculate.emit(s_xor_b64, {step.a, step.b}).flag();
  if (step.is_signed() && calculate.constant_of(step.b) == 0) return calculate(step.op, {calculate.high(step.a), 0});
  const auto as_unsigned = [&](Operand value) {
    if (!step.is_signed()) return value;
    const Operand high = calculate.high(value);
    return calculate.pair(
        {calculate.low(value), high.is_constant() ? Term(high.bits() ^ sign_bit) : calculate(ixor, {high, sign_bit})});
  };
  const Operand is_less = add_with_carry(calculate, {isub, 64, as_unsigned(step.a), as_unsigned(step.b), {}}).carry;
  return step.is(ilt) || step.is(ult) ? is_less : calculate(inot, 1, {is_less});
}

}  // namespace aco::isel::alu
