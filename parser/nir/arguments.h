// Mesa's NIR text does not declare a shader's arguments. For a log, they follow from the NIR and from p_startpgm.
#pragma once

#include <span>

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// Fills in the arguments of the program's module, whose shaders must be parsed and whose `info` must hold the stage
/// line. An argument whose role is not certain gets none, so that selection refuses what would need it.
void infer_arguments(Program& program, std::span<const Definition> startpgm_results, Diagnostics& diagnostics);

}  // namespace aco
