#pragma once

#include "compiler/ra/spill/plan.h"
#include "compiler/ra/spill/storage.h"

namespace aco::spill {

/// Inserts the code that the plan calls for, and restores SSA form.
void carry_out(const Plan& plan, SlotStorage& storage);

}  // namespace aco::spill
