#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Inserts the counter waits that pending results and the memory model need.
void insert_waits(Program& program, PassContext& context);

}  // namespace aco
