// Makes one program of shader parts that were compiled apart.
#pragma once

#include <optional>
#include <span>

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// The parts must be ready for `emit`, and in the order in which a wave runs them. Their code follows each other with
/// nothing between, and all constant data comes at the end. A part that jumps on gets a branch to the next one instead.
/// Returns the program with its binary, unless it reports why the parts do not fit together.
std::optional<Program> join_parts(std::span<const Program* const> parts, PassContext& context);

}  // namespace aco
