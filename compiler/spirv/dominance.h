#pragma once

#include "compiler/spirv/frame.h"

namespace aco::spirv {

/// A lane with an exit's flag passes places that it never reached in SPIR-V, so a definition may no longer dominate
/// its uses. Such values go through variables.
void repair_dominance(Frame& frame);

}  // namespace aco::spirv
