// The sequences that instruction selection makes of one source operation, as patterns (writer.h).
#pragma once

#include <span>
#include <string_view>

#include "compiler/support/flags.h"
#include "compiler/target/level.h"

namespace aco::gen {

/// What must hold of the program and the place for a recipe to have a defined result.
enum class Need : uint8_t {
  Compute,
  Pixel,
  Wave32,
  Wave64,
  Scratch,
  NoHelpers,    ///< What a helper lane gets from an atomic is undefined.
  KnownLanes,   ///< It does not depend on the compiler which lanes are active.
  WholeQuads,   ///< A lane's quad is active with it.
  WholeWave,    ///< Every lane is active.
  LinearValue,  ///< There is a `linear1`.
  LinearQuads,  ///< There is a `linear2`, which was made with whole quads.
};
using Needs = Flags<Need, uint16_t>;

struct Recipe {
  unsigned weight;
  std::string_view pattern;
  Needs needs = {};
  Level first = Level::Gfx6;
  Level last = Level::Gfx12;
};

std::span<const Recipe> all_recipes();

}  // namespace aco::gen
