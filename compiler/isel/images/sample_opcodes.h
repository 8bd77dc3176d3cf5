// Which opcode samples or gathers with which addresses.
#pragma once

#include "compiler/ir/opcode.h"

namespace aco::isel {

/// Where the level of detail comes from.
enum class SampleLevel : uint8_t { Implicit, Biased, Derivatives, HalfDerivatives, Explicit, Zero };

struct SampleKind {
  SampleLevel level = SampleLevel::Implicit;
  bool gathers = false;
  bool has_min_lod = false;
  bool compares = false;
  bool has_offset = false;
};

/// `none` if no generation has one.
Opcode opcode_of(SampleKind kind);

}  // namespace aco::isel
