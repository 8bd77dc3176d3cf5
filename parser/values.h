// Register classes, registers and constants, as they are written. Their instruction gives them their final meaning.
#pragma once

#include <optional>

#include "compiler/ir/opcode.h"
#include "compiler/ir/operand.h"
#include "compiler/syntax/cursor.h"

namespace aco {

struct WrittenClass {
  RegClass reg_class;
  bool is_lane_mask = false;
};

/// Whether a word is one such as `s2`, `v2b`, `lv1` or `lm`.
inline bool is_class_name(std::string_view word) {
  if (word.size() < 2) return false;
  if (word[0] == 'l') return word == "lm" || (word[1] == 'v' && is_number(word.substr(2)));
  if (word[0] == 'v' && word.back() == 'b') word.remove_suffix(1);
  return (word[0] == 's' || word[0] == 'v') && is_number(word.substr(1));
}
/// A quick test for the commonest classes, such as `s2:`.
inline bool at_short_class(const Cursor& cursor) {
  return cursor.peek(2) == ':' && (cursor.peek() == 'v' || cursor.peek() == 's') && cursor.peek(1) >= '1' &&
         cursor.peek(1) <= '9';
}
/// Reads a class and its colon, if one is next.
std::optional<WrittenClass> accept_any_class(Cursor& cursor, const Target& target);
/// The same, and quicker for the commonest.
inline std::optional<WrittenClass> accept_class(Cursor& cursor, const Target& target) {
  if (!at_short_class(cursor)) return accept_any_class(cursor, target);
  const unsigned size = cursor.peek(1) - '0';
  const RegClass reg_class = cursor.peek() == 'v' ? RegClass::vgpr(size) : RegClass::sgpr(size);
  cursor.advance(3);
  cursor.skip_spaces();
  return WrittenClass{reg_class};
}

/// Whether a register is next: `v[0-3]`, `s[2:3]`, `v7`, `v[1][16:32]`, `vcc`.
bool at_register(const Cursor& cursor);
/// The size is 0 for `null`, which has any.
RegRange read_register(Cursor& cursor);

struct WrittenConstant {
  enum class Kind : uint8_t { Integer, Hex, Float, Inline };

  Kind kind = Kind::Integer;
  uint8_t hex_digits = 0;
  /// The two's complement, the bits of a double, or for `Inline` the operand code.
  uint64_t bits = 0;
  Location place;

  /// The width that Mesa would spell in this way.
  unsigned spelt_bytes() const { return hex_digits == 2 || hex_digits == 4 ? hex_digits / 2 : 4; }
};

/// Rounds a finite value to nearest even. Nothing if it is too large.
std::optional<uint32_t> to_half(double value);

inline bool at_constant(const Cursor& cursor) { return is_digit(cursor.peek(cursor.peek() == '-')); }
WrittenConstant read_constant(Cursor& cursor);

/// The constant as an operand of `bytes` bytes that is read as `type`. It is an error if it does not fit.
Operand make_constant(Cursor& cursor, const WrittenConstant& written, unsigned bytes, ValueType type,
                      const Target& target);

}  // namespace aco
