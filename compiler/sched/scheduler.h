#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// The `sched` pass.
void schedule_for_latency(Program& program, PassContext& context);

}  // namespace aco
