#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

void remove_scalar_moves(Program& program, PassContext& context);

}  // namespace aco
