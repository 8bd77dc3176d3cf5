#pragma once

#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// Appends the program in LLVM's assembly syntax. `emit` must have run.
void print_assembly(std::string& text, const Program& program);

}  // namespace aco
