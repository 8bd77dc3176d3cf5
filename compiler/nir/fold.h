#pragma once

#include "compiler/ir/shader_info.h"
#include "compiler/nir/instruction.h"

namespace aco::nir {

/// One component of an ALU operation's result, if all that it needs is constant and `evaluate` has an answer.
std::optional<uint64_t> evaluate_constant(const Instruction& alu, FloatMode mode, unsigned component = 0);

}  // namespace aco::nir
