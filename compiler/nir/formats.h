// The formats of storage images and vertex attributes. `Index::format` counts these rows.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace aco::nir {

enum class NumericKind : uint8_t { Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float, Srgb };

struct Format {
  /// As Mesa prints it: "r8g8b8a8_unorm".
  std::string_view name;
  NumericKind kind = NumericKind::Uint;
  uint8_t channels = 0;
  /// Of each channel, from the lowest bits up.
  uint8_t bits[4] = {};
  /// The component that each channel holds: 0 for red, up to 3 for alpha.
  uint8_t components[4] = {};

  constexpr unsigned bytes() const { return (bits[0] + bits[1] + bits[2] + bits[3]) / 8U; }
  /// The channels differ in size and share one dword.
  constexpr bool is_packed() const { return bits[0] % 8 != 0; }
};

/// Row 0 is `none`, which has no channels.
std::span<const Format> formats();
std::optional<unsigned> find_format(std::string_view name);

}  // namespace aco::nir
