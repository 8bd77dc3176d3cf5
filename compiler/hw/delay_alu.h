#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Tells the hardware of ALU dependences with s_delay_alu.
void insert_alu_delays(Program& program, PassContext& context);

}  // namespace aco
