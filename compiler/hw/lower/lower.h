#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Replaces pseudo-instructions with machine instructions.
void lower_to_hardware(Program& program, PassContext& context);

}  // namespace aco
