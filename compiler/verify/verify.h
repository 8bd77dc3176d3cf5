#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Reports every way in which the program breaks the rules of its form.
void verify_program(Program& program, PassContext& context);

}  // namespace aco
