#pragma once

#include "compiler/ra/spill/plan.h"
#include "compiler/support/diagnostics.h"

namespace aco::spill {

/// Adds a remark for each value that the plan, which is not yet carried out, takes out of registers or brings back.
void explain(const Plan& plan, const Liveness& liveness, int32_t limit, Diagnostics& remarks);

}  // namespace aco::spill
