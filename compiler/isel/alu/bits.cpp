// Logic, shifts, bit fields, and counts of bits.
#include <algorithm>

#include "compiler/isel/alu/recipes.h"

namespace aco::isel::alu {
namespace {

using enum nir::Op;
using enum Opcode;

/// A bit's number, or a count, modulo a power of two.
Operand wrapped(Calculator& calculate, Operand number, unsigned limit) {
  if (const std::optional<uint64_t> constant = calculate.constant_of(number))
    return Operand::constant(*constant % limit);
  return calculate.upper_bound(number) < limit ? number : calculate(iand, {number, limit - 1});
}

/// Half of a wide mask often has no effect, or leaves nothing of the other source.
Operand apply_to_dwords(Calculator& calculate, nir::Op op, Operand a, Operand b) {
  if (a.is_constant()) std::swap(a, b);
  if (b.is_constant(op == iand ? UINT32_MAX : 0)) return a;
  if (op != ixor && b.is_constant(op == iand ? 0 : UINT32_MAX)) return b;
  return calculate(op, {a, b});
}

/// The field's number modulo how many there are, if it is constant.
std::optional<unsigned> field_number(Calculator& calculate, const Step& step, unsigned width) {
  const std::optional<uint64_t> number = calculate.constant_of(step.b);
  return number ? std::optional<unsigned>(*number % (step.bits / width)) : std::nullopt;
}

Operand field_offset(Calculator& calculate, const Step& step, unsigned width) {
  return calculate(ishl, {calculate(u2u32, step.bits, {step.b}), width == 8 ? 3 : 4});
}

Operand resized(Calculator& calculate, Operand dword, unsigned bits, bool is_signed) {
  return bits == 64 ? calculate(is_signed ? i2i64 : u2u64, {dword}) : dword;
}

/// v_cmp_class tests the bit of its second source that stands for the class of its first. Here is a float of each
/// class: NaNs, then from negative infinity up.
constexpr uint32_t class_members[] = {0x7f800001, UINT32_MAX, 0xff800000, 0xbf800000, 0x80000001,
                                      0x80000000, 0,          1,          0x3f800000, 0x7f800000};

Operand test_known_bit(Calculator& calculate, const Step& step, unsigned number) {
  const Operand dword = step.bits == 64 ? calculate.selector().split(step.a, 4)[number / 32] : step.a;
  number %= 32;
  const nir::Op sign_test = step.is(bitz) ? ige : ilt;
  if (number == 31) return calculate(sign_test, {dword, 0});
  // SDWA lets a comparison read the sign of any byte.
  if (number % 8 == 7 && calculate.has(Feature::SdwaScalarSources))
    return calculate(sign_test, {calculate.selector().extract(dword, number / 8, 8, true), 0});
  if (number >= std::size(class_members) || step.bits < 32)
    return calculate(step.is(bitz) ? ieq : ine, {calculate(ubfe, {dword, number, 1}), 0});
  const Operand is_set = calculate.emit(v_cmp_class_f32, {class_members[number], dword});
  return step.is(bitz) ? calculate(inot, 1, {is_set}) : is_set;
}

}  // namespace

Operand apply_to_halves(Calculator& calculate, const Step& step) {
  const auto half = [&](size_t index) {
    const auto of = [&](Operand wide) { return calculate.selector().split(wide, 4)[index]; };
    if (step.is(inot)) return calculate(inot, {of(step.a)});
    if (step.is(bitfield_select)) return calculate(bitfield_select, {of(step.a), of(step.b), of(step.c)});
    const Operand a = of(step.a);
    return apply_to_dwords(calculate, step.op, a, of(step.b));
  };
  return calculate.pair({half(0), half(1)});
}

Operand merge_bits(Calculator& calculate, const Step& step) {
  const std::optional<uint64_t> mask = calculate.constant_of(step.a);
  const auto part = [&](Operand value, bool is_inverted) -> Operand {
    if (const std::optional<uint64_t> constant = calculate.constant_of(value); constant && mask)
      return calculate.number(*constant & (is_inverted ? ~*mask : *mask), step.bits);
    if (!is_inverted) return calculate(iand, step.bits, {value, step.a});
    return calculate.emit(step.bits == 64 ? s_andn2_b64 : s_andn2_b32, {value, step.a});
  };
  return calculate(ior, step.bits, {part(step.b, false), part(step.c, true)});
}

// ---- Shifts ----

Operand shift_left(Calculator& calculate, const Step& step) {
  // A small value shifted by a constant is a 24-bit product, which `opt` can join with a sum.
  const bool can_be_product = step.b.is_constant() && !calculate.has(v_lshl_add_u32);
  const Operand value = can_be_product ? with_range(calculate, step.a) : step.a;
  return calculate.is_vector() ? calculate.emit(v_lshlrev_b32, {step.b, value})
                               : calculate.emit(s_lshl_b32, {value, step.b});
}

Operand shift_narrow(Calculator& calculate, const Step& step) {
  const Operand count = wrapped(calculate, step.b, step.bits);
  if (step.is(ishl)) return calculate(ishl, {step.a, count});
  if (count.is_constant()) return calculate(step.is(ishr) ? ibfe : ubfe, {step.a, count, step.bits - count.bits()});
  return calculate(step.op, {calculate.extend(step.a, step.bits, step.is(ishr)), count});
}

/// The oldest chips take the value first.
Operand shift_wide(Calculator& calculate, const Step& step) {
  return calculate.emit(step.is(ishl) ? v_lshl_b64 : step.is(ishr) ? v_ashr_i64 : v_lshr_b64, {step.a, step.b});
}

Operand shift_pair(Calculator& calculate, const Step& step) {
  return calculate.low(calculate(ushr, 64, {calculate.pair({step.b, step.a}), wrapped(calculate, step.c, 32)}));
}

// ---- Fields ----

/// s_bfe takes the offset from the low five bits of its second source, and the width from bits 16 to 22.
Operand extract_bits(Calculator& calculate, const Step& step) {
  const Opcode opcode = step.is_signed() ? s_bfe_i32 : s_bfe_u32;
  const std::optional<uint64_t> offset = calculate.constant_of(step.b);
  const std::optional<uint64_t> width = calculate.constant_of(step.c);
  if (offset && width) return calculate.emit(opcode, {step.a, static_cast<uint32_t>(*width % 32 << 16 | *offset % 32)});
  const bool can_pack = calculate.has(s_pack_ll_b32_b16);
  if (!step.is_signed() && (offset == 0 || !can_pack)) {
    const Term mask = width ? Term((1U << *width % 32) - 1) : calculate(bfm, {step.c, 0});
    return calculate(iand, {offset == 0 ? step.a : calculate(ushr, {step.a, step.b}), mask});
  }
  const Operand size = wrapped(calculate, step.c, 32);
  if (can_pack) return calculate.emit(opcode, {step.a, calculate.emit(s_pack_ll_b32_b16, {step.b, size})});
  const Term upper = width ? Term(size.bits() << 16) : calculate(ishl, {size, 16});
  return calculate.emit(opcode, {step.a, calculate(ior, {upper, wrapped(calculate, step.b, 32)})});
}

Operand extract_field(Calculator& calculate, const Step& step) {
  const unsigned width = step.is(extract_u8) || step.is(extract_i8) ? 8 : 16;
  if (width >= step.bits) return step.a;
  Operand value = step.a;
  std::optional<unsigned> number = field_number(calculate, step, width);
  if (!number) {
    value = calculate(ushr, step.bits, {value, field_offset(calculate, step, width)});
    number = 0;
  }
  const unsigned per_dword = 32 / width;
  if (step.bits == 64) value = calculate.selector().split(value, 4)[*number / per_dword];
  const Operand field = calculate.selector().extract(value, *number % per_dword, width, step.is_signed());
  return resized(calculate, field, step.bits, step.is_signed());
}

Operand insert_field(Calculator& calculate, const Step& step) {
  Selector& selector = calculate.selector();
  const unsigned width = step.is(insert_u8) ? 8 : 16;
  if (width >= step.bits) return step.a;
  const Operand value = step.bits == 64 ? calculate.low(step.a) : step.a;
  const std::optional<unsigned> number = field_number(calculate, step, width);
  if (!number) {
    const Operand field = resized(calculate, calculate.extend(value, width, false), step.bits, false);
    return calculate(ishl, step.bits, {field, field_offset(calculate, step, width)});
  }
  const unsigned place = *number % (32 / width);
  Operand dword = Operand::constant((calculate.constant_of(value).value_or(0) & low_bits(width)) << place * width);
  if (value.is_value()) {
    const std::initializer_list<Operand> operands = {value, Operand::constant(place), Operand::constant(width)};
    dword = value.is_vgpr() ? selector.emit(p_insert, {selector.temp(rc::v1)}, operands)
                            : selector.emit(p_insert, {selector.temp(rc::s1), selector.scc()}, operands);
  }
  if (step.bits < 64) return dword;
  return place == *number ? calculate.pair({dword, 0}) : calculate.pair({0, dword});
}

Operand test_bit(Calculator& calculate, const Step& step) {
  if (!calculate.is_vector()) return calculate(step.op, {step.a, wrapped(calculate, step.b, step.bits)});
  if (const std::optional<uint64_t> number = calculate.constant_of(step.b))
    return test_known_bit(calculate, step, *number % step.bits);
  const auto lowest_dword = [&](Operand value) { return step.bits == 64 ? calculate.low(value) : value; };
  const Operand bit = step.bits == 32
                          ? calculate(ubfe, {step.a, step.b, 1})
                          : calculate(iand, {lowest_dword(calculate(ushr, step.bits, {step.a, step.b})), 1});
  return calculate(step.is(bitz) ? ieq : ine, {bit, 0});
}

// ---- Counts. A search that finds nothing gives -1. ----

Operand count_bits(Calculator& calculate, const Step& step) {
  const Operand count = calculate.emit(v_bcnt_u32_b32, {calculate.low(step.a), 0});
  return step.bits == 32 ? count : calculate.emit(v_bcnt_u32_b32, {calculate.high(step.a), count});
}

Operand search_halves(Calculator& calculate, const Step& step) {
  Operand first = calculate.low(step.a);
  Operand second = calculate.high(step.a);
  if (step.is(find_lsb))
    return calculate(umin, {calculate(find_lsb, {first}), calculate(ior, {calculate(find_lsb, {second}), 32})});
  std::swap(first, second);
  if (step.is_signed()) second = calculate(ixor, {second, calculate(ishr, {first, 31})});
  return calculate(umin, {calculate(step.op, {first}), calculate(ior, {calculate(ufind_msb_rev, {second}), 32})});
}

Operand search_narrow(Calculator& calculate, const Step& step) {
  const Operand position = calculate(step.op, {calculate.extend(step.a, step.bits, step.is_signed())});
  return calculate(imax, {calculate(isub, {position, 32 - step.bits}), -1});
}

/// The hardware counts from the top.
Operand find_highest_bit(Calculator& calculate, const Step& step) {
  const Operand from_top = calculate(step.is_signed() ? ifind_msb_rev : ufind_msb_rev, step.bits, {step.a});
  return calculate(imax, {calculate(ixor, {from_top, step.bits - 1}), -1});
}

Operand count_leading_zeros(Calculator& calculate, const Step& step) {
  return calculate(umin, {calculate(ufind_msb_rev, {step.a}), 32});
}

}  // namespace aco::isel::alu
