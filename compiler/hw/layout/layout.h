#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Sets prefetch modes, and brings every branch within reach of its target.
void lay_out(Program& program, PassContext& context);

}  // namespace aco
