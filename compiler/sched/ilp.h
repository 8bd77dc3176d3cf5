#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// The `sched-ilp` pass.
void schedule_for_ilp(Program& program, PassContext& context);

}  // namespace aco
