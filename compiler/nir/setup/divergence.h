#pragma once

#include "compiler/nir/module.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

void mark_divergence(Program& program, PassContext& context);

}  // namespace aco::nir
