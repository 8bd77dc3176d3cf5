#pragma once

#include "compiler/isel/selector.h"

namespace aco::isel {

/// Writes the whole program: its start, the module's shaders, and its end.
void select_stage(Selector& selector);

}  // namespace aco::isel
