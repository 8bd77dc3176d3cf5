#include "compiler/nir/formats.h"

#include <algorithm>

namespace aco::nir {
namespace {

/// A name says all: each channel's letter and bits, then the kind.
consteval Format row(std::string_view name) {
  constexpr std::string_view kinds[] = {"unorm", "snorm", "uscaled", "sscaled", "uint", "sint", "float", "srgb"};
  constexpr std::string_view letters = "rgba";
  Format format{name};
  for (; name[0] != '_'; name.remove_prefix(1)) {
    if (name[0] > '9')
      format.components[format.channels++] = static_cast<uint8_t>(letters.find(name[0]));
    else
      format.bits[format.channels - 1] = static_cast<uint8_t>(10 * format.bits[format.channels - 1] + name[0] - '0');
  }
  format.kind = static_cast<NumericKind>(std::ranges::find(kinds, name.substr(1)) - kinds);
  return format;
}

#define INTEGERS(layout) row(#layout "_uint"), row(#layout "_sint")
#define FIXED(layout) \
  row(#layout "_unorm"), row(#layout "_snorm"), row(#layout "_uscaled"), row(#layout "_sscaled"), INTEGERS(layout)
#define BYTES(layout) FIXED(layout), row(#layout "_srgb")
#define HALVES(layout) FIXED(layout), row(#layout "_float")
#define WORDS(layout) INTEGERS(layout), row(#layout "_float")

// clang-format off
constexpr Format table[] = {
    {"none"},
    BYTES(r8), BYTES(r8g8), BYTES(r8g8b8), BYTES(b8g8r8), BYTES(r8g8b8a8), BYTES(b8g8r8a8), row("a8_unorm"),
    HALVES(r16), HALVES(r16g16), HALVES(r16g16b16), HALVES(r16g16b16a16),
    WORDS(r32), WORDS(r32g32), WORDS(r32g32b32), WORDS(r32g32b32a32),
    WORDS(r64), WORDS(r64g64), WORDS(r64g64b64), WORDS(r64g64b64a64),
    FIXED(r10g10b10a2), FIXED(b10g10r10a2), row("r11g11b10_float"),
};
// clang-format on

}  // namespace

std::span<const Format> formats() { return table; }

std::optional<unsigned> find_format(std::string_view name) {
  const Format* found = std::ranges::find(table, name, &Format::name);
  if (found == std::end(table)) return std::nullopt;
  return static_cast<unsigned>(found - table);
}

}  // namespace aco::nir
