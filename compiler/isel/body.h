#pragma once

#include "compiler/isel/selector.h"

namespace aco::isel {

/// Selects the body of the selector's current shader: its control flow and phis here, all else by family.
void select_body(Selector& selector);

}  // namespace aco::isel
