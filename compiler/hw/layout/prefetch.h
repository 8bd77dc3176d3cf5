#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Runs each innermost loop of two or three cache lines under the prefetch mode that keeps it in the wave's
/// instruction buffer, and restores the default on the ways out. A loop that already has a mode is left alone.
void set_prefetch_modes(Program& program, Arena& scratch);

}  // namespace aco
