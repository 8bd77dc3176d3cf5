#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Pads and encodes the program into `program.binary`, and fills in addresses.
void emit_binary(Program& program, PassContext& context);

}  // namespace aco
