#pragma once

#include "compiler/ra/spill/plan.h"

namespace aco::spill {

/// Decides which values are resident where, and so what is reloaded. An instruction that needs more than `limit`
/// registers by itself gets them, and nothing else is resident there.
void plan_residence(Plan& plan, const Liveness& liveness, int32_t limit);

}  // namespace aco::spill
