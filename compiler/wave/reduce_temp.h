#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Gives reductions, scans, p_interp_gfx11 and p_bpermute_permlane the linear VGPRs that their lowering works in.
void provide_workspaces(Program& program, PassContext& context);

}  // namespace aco
