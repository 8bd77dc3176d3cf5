#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// The `opt` pass.
void optimize(Program& program, PassContext& context);

}  // namespace aco
