#pragma once

#include "compiler/nir/module.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

void choose_scalar_loads(Program& program, PassContext& context);

}  // namespace aco::nir
