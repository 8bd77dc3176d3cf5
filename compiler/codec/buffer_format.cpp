#include "compiler/codec/buffer_format.h"

#include <bit>
#include <cstdint>
#include <iterator>

namespace aco {
namespace {

// Sets of number formats, with a bit for each code.
constexpr uint8_t normalized = 0b11;
constexpr uint8_t scaled = 0b11 << 2;
constexpr uint8_t integer = 0b11 << 4;
constexpr uint8_t floating = 1 << 7;
constexpr uint8_t fixed = normalized | scaled | integer;

struct NumberFormats {
  uint8_t gfx10;
  uint8_t gfx11;
};

/// What each data format combines with. The unified formats count through these combinations in order.
constexpr NumberFormats combinations[] = {
    {1, 1},                                    // invalid
    {fixed, fixed},                            // 8
    {fixed | floating, fixed | floating},      // 16
    {fixed, fixed},                            // 8_8
    {integer | floating, integer | floating},  // 32
    {fixed | floating, fixed | floating},      // 16_16
    {fixed | floating, floating},              // 10_11_11
    {fixed | floating, floating},              // 11_11_10
    {fixed, normalized | integer},             // 10_10_10_2
    {fixed, fixed},                            // 2_10_10_10
    {fixed, fixed},                            // 8_8_8_8
    {integer | floating, integer | floating},  // 32_32
    {fixed | floating, fixed | floating},      // 16_16_16_16
    {integer | floating, integer | floating},  // 32_32_32
    {integer | floating, integer | floating},  // 32_32_32_32
};

}  // namespace

std::optional<unsigned> unified_format(BufferFormat format, Level level) {
  const auto allowed = [&](unsigned data) -> unsigned {
    return level >= Level::Gfx11 ? combinations[data].gfx11 : combinations[data].gfx10;
  };
  if (format.data >= std::size(combinations) || format.number >= 8) return std::nullopt;
  const unsigned wanted = 1U << format.number;
  if (!(allowed(format.data) & wanted)) return std::nullopt;
  unsigned earlier = std::popcount(allowed(format.data) & (wanted - 1));
  for (unsigned data = 0; data < format.data; ++data)
    earlier += std::popcount(allowed(data));
  return earlier;
}

std::optional<BufferFormat> split_format(unsigned unified, Level level) {
  for (unsigned data = 0; data < std::size(combinations); ++data)
    for (unsigned number = 0; number < 8; ++number)
      if (unified_format({data, number}, level) == unified) return BufferFormat{data, number};
  return std::nullopt;
}

}  // namespace aco
