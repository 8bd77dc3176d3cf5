#pragma once

#include "compiler/nir/module.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

void mark_no_wrap(Program& program, PassContext& context);

}  // namespace aco::nir
