#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Whether the loops of ACO IR nest shallowly enough for the passes; if not, an error says so. A mask of every loop
/// is live in all the blocks inside it, so their time grows faster than the square of the depth.
bool check_loop_depth(const Program& program, PassContext& context);

}  // namespace aco
