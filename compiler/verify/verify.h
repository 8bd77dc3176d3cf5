#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Reports every way in which the program breaks the rules of its form.
void verify_program(Program& program, PassContext& context);

/// Checks only what it takes to execute the program: that its values are defined, its instructions have the right
/// shapes, its registers exist and its CFG is whole.
void verify_structure(Program& program, PassContext& context);

}  // namespace aco
