#pragma once

#include "compiler/part/description.h"
#include "compiler/support/pass_context.h"

namespace aco::isel {

/// Gives the program the blocks of a verified description.
void select_part(Program& program, const part::Description& description, PassContext& context);

}  // namespace aco::isel
