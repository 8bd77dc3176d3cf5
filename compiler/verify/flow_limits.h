#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Whether the control flow of ACO IR is within what the passes can take; if not, an error says so. A mask of every
/// loop is live in all the blocks inside it, so their time grows faster than the square of the depth. And they may add
/// a phi to any block, with an operand for each predecessor.
bool check_flow_limits(const Program& program, PassContext& context);

}  // namespace aco
