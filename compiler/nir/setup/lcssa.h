#pragma once

#include "compiler/nir/module.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

void close_loops(Program& program, PassContext& context);

}  // namespace aco::nir
