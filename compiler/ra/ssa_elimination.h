#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Replaces phis with parallel copies, and removes empty blocks and needless writes of exec.
void eliminate_ssa(Program& program, PassContext& context);

}  // namespace aco
