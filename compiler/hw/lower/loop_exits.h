#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Saves a branch in each round of a loop that ends with a divergent break. The linear edges must be exact, and stay
/// so.
///
///     s_cbranch_scc0 exit
///     exec = s_mov_b64 mask     =>     exec = s_mov_b64 mask
///     s_branch loop                    s_cbranch_scc1 loop
///   exit:                            exit:
void sink_loop_exits(Program& program, const PassContext& context);

}  // namespace aco
