#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

void insert_exec_masks(Program& program, PassContext& context);

}  // namespace aco
