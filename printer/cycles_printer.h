#pragma once

#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// Appends a program of the hardware form, with comments on when each instruction issues in the cycle model.
void print_with_cycles(std::string& text, const Program& program);

}  // namespace aco
