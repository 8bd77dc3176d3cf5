#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

/// Gives portable NIR the arguments of the ABI, and lowers its descriptors, addresses, inputs and outputs.
void lower_interface(Program& program, PassContext& context);

}  // namespace aco::nir
