// The bit layouts of the machine's instructions, on every generation. The rows are resolved at compile time into a
// table that says where a field is, for encoding and decoding alike.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "compiler/target/level.h"

namespace aco {

/// A layout of one to three dwords. `Sdwa` and those after it are words that follow a VALU instruction.
enum class Encoding : uint8_t {
#define ENCODING(name, spelling) name,
#include "compiler/codec/encodings.def"
};

enum class Field : uint8_t {
#define FIELD(name, spelling) name,
#include "compiler/codec/encodings.def"
};

inline constexpr std::string_view encoding_names[] = {
#define ENCODING(name, spelling) spelling,
#include "compiler/codec/encodings.def"
};

inline constexpr std::string_view field_names[] = {
#define FIELD(name, spelling) spelling,
#include "compiler/codec/encodings.def"
};

/// Where a field is. It never spans two dwords, and has no width on a generation that lacks it.
struct Bits {
  uint8_t position = 0;
  uint8_t width = 0;

  constexpr bool operator==(const Bits&) const = default;
};

/// What all instructions of an encoding share.
struct Signature {
  uint32_t prefix = 0;      ///< The first dword's fixed bits, in place.
  uint8_t prefix_bits = 0;  ///< How many there are, from bit 31 down. Where two prefixes match, the longer counts.
  uint8_t dwords = 0;       ///< 0 on a generation that lacks the encoding.

  constexpr bool operator==(const Signature&) const = default;
};

/// A fact for each generation. Where it is the same on all that have the encoding, looking it up folds to a constant.
template <typename T>
struct PerLevel {
  std::array<T, level_count> values{};
  T common{};
  bool varies = false;

  constexpr T on(Level level) const { return varies ? values[static_cast<unsigned>(level)] : common; }
};

struct Layout {
  PerLevel<Signature> signature;
  std::array<PerLevel<Bits>, std::size(field_names)> fields;
};

namespace layout_rows {

using Layouts = std::array<Layout, std::size(encoding_names)>;

template <typename T>
constexpr void assign(PerLevel<T>& fact, LevelRange levels, T value) {
  for (auto level = static_cast<unsigned>(levels.first); level <= static_cast<unsigned>(levels.last); ++level)
    fact.values[level] = value;
}

template <typename T>
constexpr void find_common(PerLevel<T>& fact, const PerLevel<Signature>& signature) {
  bool is_first = true;
  for (unsigned level = 0; level < level_count; ++level) {
    if (signature.values[level].dwords == 0) continue;
    fact.varies |= !is_first && fact.values[level] != fact.common;
    fact.common = fact.values[level];
    is_first = false;
  }
}

constexpr Layouts resolve() {
  using enum Level;
  Layouts layouts{};
#define SIGNATURE(encoding, prefix, bits, dwords, ...)                                \
  assign(layouts[static_cast<unsigned>(Encoding::encoding)].signature, {__VA_ARGS__}, \
         Signature{static_cast<uint32_t>(uint64_t{prefix} << (32 - (bits))), bits, dwords});
#define BITS(encoding, field, high, low, ...)                                                            \
  assign(layouts[static_cast<unsigned>(Encoding::encoding)].fields[static_cast<unsigned>(Field::field)], \
         {__VA_ARGS__}, Bits{low, (high) - (low) + 1});
#include "compiler/codec/encodings.def"
  for (Layout& layout : layouts) {
    find_common(layout.signature, layout.signature);
    for (PerLevel<Bits>& field : layout.fields)
      find_common(field, layout.signature);
  }
  return layouts;
}

inline constexpr Layouts resolved = resolve();

}  // namespace layout_rows

/// The generation must have the encoding.
constexpr Signature signature_of(Encoding encoding, Level level) {
  return layout_rows::resolved[static_cast<unsigned>(encoding)].signature.on(level);
}

/// The generation must have the encoding.
constexpr Bits bits_of(Encoding encoding, Field field, Level level) {
  return layout_rows::resolved[static_cast<unsigned>(encoding)].fields[static_cast<unsigned>(field)].on(level);
}

constexpr bool has_encoding(Encoding encoding, Level level) {
  const Layout& layout = layout_rows::resolved[static_cast<unsigned>(encoding)];
  return layout.signature.values[static_cast<unsigned>(level)].dwords != 0;
}

}  // namespace aco
