#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// The `vn` pass.
void number_values(Program& program, PassContext& context);

}  // namespace aco
