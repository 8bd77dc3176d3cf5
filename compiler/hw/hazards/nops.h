#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Cures every hardware hazard, on every path.
void cure_hazards(Program& program, PassContext& context);

}  // namespace aco
