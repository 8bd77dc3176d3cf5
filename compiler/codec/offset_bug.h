#pragma once

#include "compiler/codec/branch_map.h"

namespace aco {

/// On gfx10 a branch fails if its offset is exactly 0x3f. Lengthens all such with `s_nop`, and returns the map of
/// the result. `map` is that of the program as it comes.
BranchMap avoid_offset_3f(Program& program, BranchMap map, Arena& scratch);

}  // namespace aco
