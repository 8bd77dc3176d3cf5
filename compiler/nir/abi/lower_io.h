#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

/// Turns system values, inputs, outputs and emitted vertices into arguments, memory accesses, exports and messages.
void lower_io(Program& program, PassContext& context);

}  // namespace aco::nir
