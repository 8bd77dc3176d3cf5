#include "parser/values.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "compiler/ir/names.h"
#include "compiler/syntax/keywords.h"

namespace aco {
namespace {

const NamedRegister* find_named_register(const Cursor& cursor) {
  const char initial = cursor.peek();
  for (const NamedRegister& named : named_registers())
    if (named.name.front() == initial && cursor.at_word(named.name)) return &named;
  return nullptr;
}

/// "[0-3]", "[0:3]", "[7]" or "7"
RegRange read_numbered_registers(Cursor& cursor, bool is_vgpr) {
  constexpr int64_t last_number = PhysReg::first_vgpr - 1;
  const bool has_brackets = cursor.accept('[');
  const int64_t first = cursor.number(0, last_number, "a register's number");
  int64_t last = first;
  if (has_brackets && (cursor.accept('-') || cursor.accept(':')))
    last = cursor.number(first, std::min<int64_t>(last_number, first + RegClass::max_size - 1), "the last register");
  if (has_brackets) cursor.expect("]");
  return {is_vgpr ? PhysReg::vgpr(first) : PhysReg::sgpr(first), static_cast<unsigned>(4 * (last - first + 1))};
}

/// "[16:32]"
[[gnu::noinline]] RegRange read_bit_range(Cursor& cursor, RegRange whole) {
  const Location place = cursor.location();
  cursor.expect("[");
  const int64_t first = cursor.number(0, 24, "the first bit");
  cursor.expect(":");
  const int64_t end = cursor.number(first + 8, first + int64_t{8} * RegClass::max_size, "the end of the bits");
  cursor.expect("]");
  const RegRange part{whole.first.plus_bytes(static_cast<int>(first / 8)), static_cast<unsigned>((end - first) / 8)};
  if (first % 8 || end % 8) cursor.fail_at(place, "a part of a register starts and ends at a multiple of 8 bits");
  // A value that straddles two registers is printed with only as many as its size needs.
  if (part.bytes > whole.bytes || part.dwords() < whole.dwords() || part.end_address() > 4 * PhysReg::count)
    cursor.fail_at(place, "bits {} to {} do not match {}", first, end, spell(whole));
  return part;
}

std::optional<uint64_t> float_bits(double value, unsigned bytes, ValueType type) {
  if (bytes == 8) return std::bit_cast<uint64_t>(value);
  if (bytes == 2 || type == ValueType::F16x2) return to_half(value);
  if (bytes == 1 || std::isinf(static_cast<float>(value))) return std::nullopt;
  return std::bit_cast<uint32_t>(static_cast<float>(value));
}

Operand make_wide_constant(Cursor& cursor, Location place, uint64_t bits, ValueType type, const Target& target) {
  const Operand constant = Operand::constant(target, bits, 8);
  if (!constant.is_literal()) return constant;
  if (type == ValueType::F64 && static_cast<uint32_t>(bits) == 0) return Operand::literal(bits >> 32, 8);
  if (bits > UINT32_MAX)
    cursor.fail_at(place, "no inline constant or 32-bit literal has the value {:#x}; gather it with p_create_vector",
                   bits);
  return constant;
}

}  // namespace

std::optional<uint32_t> to_half(double value) {
  constexpr int least_exponent = -14;
  constexpr int fraction_bits = 10;
  constexpr uint32_t infinity = 0x7c00;
  const int exponent = value == 0 ? least_exponent : std::max(std::ilogb(value), least_exponent);
  const auto significand =
      static_cast<uint32_t>(std::nearbyint(std::ldexp(std::fabs(value), fraction_bits - exponent)));
  const uint32_t magnitude = ((exponent - least_exponent) << fraction_bits) + significand;
  if (magnitude >= infinity) return std::nullopt;
  return (std::signbit(value) ? 0x8000 : 0) | magnitude;
}

std::optional<WrittenClass> accept_any_class(Cursor& cursor, const Target& target) {
  const std::string_view word = cursor.peek_word();
  if (cursor.peek(word.size()) != ':' || !is_class_name(word)) return std::nullopt;
  WrittenClass written{lane_mask_class(target), true};
  if (!cursor.accept("lm")) {
    const bool is_linear = cursor.accept('l');
    const bool is_vgpr = cursor.peek() == 'v';
    cursor.advance();
    const auto size = static_cast<unsigned>(cursor.number(1, RegClass::max_size, "a register class's size"));
    written = {cursor.accept('b') ? RegClass::subdword(size)
               : is_linear        ? RegClass::linear_vgpr(size)
               : is_vgpr          ? RegClass::vgpr(size)
                                  : RegClass::sgpr(size)};
  }
  cursor.expect(":");
  cursor.skip_spaces();
  return written;
}

bool at_register(const Cursor& cursor) {
  const bool has_bank = cursor.peek() == 's' || cursor.peek() == 'v';
  if (has_bank && cursor.peek(1) == '[') return true;
  const std::string_view word = cursor.peek_word();
  return (has_bank && is_number(word.substr(1))) || find_named_register(cursor);
}

RegRange read_register(Cursor& cursor) {
  RegRange range{PhysReg::sgpr(0), 4};
  const bool is_vgpr = cursor.peek() == 'v';
  if ((is_vgpr || cursor.peek() == 's') && (cursor.peek(1) == '[' || is_digit(cursor.peek(1)))) {
    cursor.advance();
    range = read_numbered_registers(cursor, is_vgpr);
  } else if (const NamedRegister* named = find_named_register(cursor)) {
    cursor.advance(named->name.size());
    range = {named->reg, named->bytes};
  } else {
    cursor.fail_expecting("a register, such as v[0], s[2-3] or vcc");
  }
  return cursor.peek() == '[' ? read_bit_range(cursor, range) : range;
}

WrittenConstant read_constant(Cursor& cursor) {
  using Kind = WrittenConstant::Kind;
  const Location place = cursor.location();
  if (cursor.accept(std::end(keywords::inline_floats)[-1]))
    return {Kind::Inline, 0, constant_code::inverse_two_pi, place};

  if (cursor.at("0x")) {
    const std::string_view digits = cursor.word().substr(2);
    uint64_t bits = 0;
    const auto [end, status] = std::from_chars(digits.begin(), digits.end(), bits, 16);
    if (status != std::errc() || end != digits.end())
      cursor.fail_at(place, "'0x{}' is not a hexadecimal number of up to 64 bits", digits);
    return {Kind::Hex, static_cast<uint8_t>(std::min<size_t>(digits.size(), 16)), bits, place};
  }

  size_t length = cursor.peek() == '-';
  while (is_digit(cursor.peek(length)))
    ++length;
  if ((cursor.peek(length) != '.' || !is_digit(cursor.peek(length + 1))) && cursor.peek(length) != 'e')
    return {Kind::Integer, 0, static_cast<uint64_t>(cursor.number(-INT64_MAX, INT64_MAX, "a constant")), place};

  const std::string_view text = cursor.rest();
  double value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  cursor.advance(end - text.begin());
  if (status != std::errc()) cursor.fail_at(place, "the number is out of range");
  const auto bits = std::bit_cast<uint64_t>(value);
  const unsigned code = code_of_constant(bits, 8, false);
  if (code >= constant_code::first_float && code != constant_code::literal) return {Kind::Inline, 0, code, place};
  return {Kind::Float, 0, bits, place};
}

Operand make_constant(Cursor& cursor, const WrittenConstant& written, unsigned bytes, ValueType type,
                      const Target& target) {
  using Kind = WrittenConstant::Kind;
  std::optional<uint64_t> bits = written.bits;
  switch (written.kind) {
  case Kind::Inline:
    if (bytes > 1) return Operand::inline_constant(written.bits, bytes);
    bits.reset();
    break;
  case Kind::Float: bits = float_bits(std::bit_cast<double>(written.bits), bytes, type); break;
  case Kind::Hex:
    // Hex asks for a literal, so that a dump's encoding is kept. Mesa prints every byte in hex.
    if (bytes > 1 && written.bits <= low_bits(8 * std::min(bytes, 4U))) return Operand::literal(written.bits, bytes);
    if (written.bits > low_bits(8 * bytes)) bits.reset();
    break;
  case Kind::Integer:
    if (written.bits > low_bits(8 * bytes) &&
        sign_extend(written.bits, 8 * bytes) != static_cast<int64_t>(written.bits))
      bits.reset();
    break;
  }
  if (!bits) cursor.fail_at(written.place, "the constant does not fit an operand of {} bits", 8 * bytes);
  if (bytes == 8) return make_wide_constant(cursor, written.place, bits.value_or(0), type, target);
  return Operand::constant(target, bits.value_or(0), bytes);
}

}  // namespace aco
