#pragma once

#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// Like `print_program`, but in the SSA forms with kill flags, and with comments that give the live values and the
/// register demand. A program whose structure is unsound has no liveness, and is printed without.
void print_with_liveness(std::string& text, const Program& program);

}  // namespace aco
