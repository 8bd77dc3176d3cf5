#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Replaces the phis of an allocated program with a parallel copy for each incoming edge that needs one.
void replace_phis_with_copies(Program& program, Arena& scratch);

}  // namespace aco
