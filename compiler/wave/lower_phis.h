#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Moves every SGPR to the linear CFG, and gives sub-dword phis operands of their own size.
void lower_phis(Program& program, PassContext& context);

}  // namespace aco
