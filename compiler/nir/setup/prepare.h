#pragma once

#include "compiler/nir/module.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

/// Makes up for the passes that selection cannot do without, if the NIR shows that they have not run.
void prepare_for_selection(Program& program, PassContext& context);

}  // namespace aco::nir
