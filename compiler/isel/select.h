#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

void select_instructions(Program& program, PassContext& context);

}  // namespace aco
