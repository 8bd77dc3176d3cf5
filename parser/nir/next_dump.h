// What Mesa's NIR text lacks and the dump after it has: the stage line, the arguments and the constant data.
#pragma once

#include <vector>

#include "compiler/ir/program.h"
#include "parser/log.h"

namespace aco::nir {

/// Sets the program's stages and constant data, and returns the results of `p_startpgm`.
std::vector<Definition> read_next_dump(const Dump& dump, Program& program, Diagnostics& diagnostics);

}  // namespace aco::nir
