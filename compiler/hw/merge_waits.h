#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

void merge_waits(Program& program, PassContext& context);

}  // namespace aco
