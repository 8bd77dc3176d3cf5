#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco::spill {

/// Gives every edge a place for code, and makes the phis of a block independent of each other and of the other bank.
/// Returns false after an error.
bool prepare_edges(Program& program, PassContext& context);

}  // namespace aco::spill
