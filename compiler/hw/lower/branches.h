#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// The last step of lower-hw: p_branch and p_cbranch_* become machine branches, or nothing where that is better.
void lower_branches(Program& program, PassContext& context);

}  // namespace aco
