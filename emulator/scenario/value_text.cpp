#include "emulator/scenario/value_text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/core.h>

#include "compiler/support/arithmetic.h"
#include "emulator/alu/floats.h"

namespace aco::emulator {
namespace {

std::string spell_hex(Qword value, unsigned bytes) {
  std::string text = fmt::format("0x{:0{}x}", value.bits, 2 * bytes);
  for (unsigned digit = 0; digit < 2 * bytes; ++digit)
    if (value.undefined >> 4 * digit & 15) text[text.size() - 1 - digit] = '?';
  return text;
}

/// The fewest digits that give the same bits again. A half has so few that they are all shown.
std::string spell_float(uint64_t bits, unsigned bytes) {
  const double value = FloatFormat(8 * bytes, {}).with_denormals(true).decode(bits);
  if (std::isnan(value)) return "nan";
  const std::string text = bytes == 8 ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

std::optional<int64_t> as_small_integer(const std::string& text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool is_valid = error == std::errc() && end == text.data() + text.size();
  return is_valid && number >= INT32_MIN && number <= UINT32_MAX ? std::optional(number) : std::nullopt;
}

/// How many values from the first on are integers that differ by `step`.
size_t count_progression(std::span<const std::string> values, int64_t step) {
  const std::optional<int64_t> first = as_small_integer(values.front());
  size_t count = 1;
  while (first && count < values.size() &&
         as_small_integer(values[count]) == *first + step * static_cast<int64_t>(count))
    ++count;
  return count;
}

}  // namespace

std::string spell_element(Qword value, ElementType type) {
  const uint64_t mask = low_bits(8 * type.bytes);
  value = {value.bits & mask, value.undefined & mask};
  if (value.undefined == mask) return "?";
  switch (value.undefined ? ElementType::Kind::Bits : type.kind) {
  case ElementType::Kind::Unsigned: return std::to_string(value.bits);
  case ElementType::Kind::Signed: return std::to_string(sign_extend(value.bits, 8 * type.bytes));
  case ElementType::Kind::Float: return spell_float(value.bits, type.bytes);
  case ElementType::Kind::Bits: break;
  }
  return spell_hex(value, type.bytes);
}

std::string spell_value(std::span<const Dword> dwords, unsigned bytes, std::optional<ElementType> type) {
  if (type && type->kind != ElementType::Kind::Float) type->bytes = std::min(type->bytes, bytes);
  if (!type || bytes % type->bytes)
    type = {ElementType::Kind::Bits, bytes <= 8 ? bytes : bytes % 4 ? 2 - bytes % 2 : 4};
  std::string text;
  for (unsigned offset = 0; offset < bytes; offset += type->bytes) {
    const Qword element = type->bytes > 4 ? Qword::of(dwords[offset / 4], dwords[offset / 4 + 1])
                                          : Qword::of(dwords[offset / 4].field(offset % 4 * 8, 8 * type->bytes), {});
    text.append(offset ? ", " : "").append(spell_element(element, *type));
  }
  return bytes == type->bytes ? text : fmt::format("({})", text);
}

std::string spell_list(std::span<const std::string> values) {
  constexpr size_t shortest_run = 3;
  std::string text;
  while (!values.empty()) {
    const std::string& first = values.front();
    const size_t equal =
        std::ranges::find_if(values, [&](const std::string& next) { return next != first; }) - values.begin();
    const size_t counting = std::max(count_progression(values, 1), count_progression(values, -1));
    text += (text.empty() ? "" : ", ") + first;
    if (equal >= shortest_run) text += fmt::format(" x{}", equal);
    if (counting >= shortest_run) text += ".." + values[counting - 1];
    const size_t run = std::max(equal, counting);
    values = values.subspan(run >= shortest_run ? run : 1);
  }
  return text;
}

}  // namespace aco::emulator
