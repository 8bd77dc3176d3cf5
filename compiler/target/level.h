#pragma once

#include <cstdint>
#include <string_view>

namespace aco {

/// A generation of the instruction set. `Gfx10` is gfx10.1 alone, and `Gfx11` is gfx11.0 alone.
enum class Level : uint8_t { Gfx6, Gfx7, Gfx8, Gfx9, Gfx10, Gfx10_3, Gfx11, Gfx11_5, Gfx12 };
inline constexpr unsigned level_count = 9;

/// The generations from `first` to `last`, both included.
struct LevelRange {
  Level first = Level::Gfx6;
  Level last = Level::Gfx12;

  constexpr bool contains(Level level) const { return first <= level && level <= last; }
};

/// "gfx10.3"
std::string_view name_of(Level level);

}  // namespace aco
