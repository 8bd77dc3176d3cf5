// How an execution shows values.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "emulator/dword.h"

namespace aco::emulator {

/// `u8`, `i16`, `f32`, `b64`, ...
struct ElementType {
  enum class Kind : uint8_t { Bits, Unsigned, Signed, Float };

  Kind kind = Kind::Bits;
  unsigned bytes = 4;
};

/// Undefined bits show as `?`, and force hexadecimal unless they are all there is.
std::string spell_element(Qword value, ElementType type);

/// A value of `bytes` bytes: one element, or several in parentheses, the lowest first. Without a type that divides
/// it, it is hexadecimal.
std::string spell_value(std::span<const Dword> dwords, unsigned bytes, std::optional<ElementType> type);

/// Joins values with commas. Three or more that are equal become `7 x3`, and three or more that count up or down
/// `4..6`.
std::string spell_list(std::span<const std::string> values);

}  // namespace aco::emulator
