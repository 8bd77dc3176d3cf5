#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// The `vopd` pass.
void pair_instructions(Program& program, PassContext& context);

}  // namespace aco
