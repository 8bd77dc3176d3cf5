// The emulator knows only ACO IR, so NIR is executed by selecting instructions for it.
#pragma once

#include "compiler/pipeline/pass_table.h"

namespace aco {

/// Whether the program is NIR without the marks of divergence, on which selection and the end of the set-up rely.
bool lacks_set_up(const Program& program);

/// The latest point from which the passes can take NIR whose history is not known.
Point natural_start(const Program& program);

/// Takes valid NIR through the passes that it cannot do without, up to `isel`. Leaves ACO IR as it is. Returns whether
/// the program can now be executed; if not, errors say why.
bool make_executable(Program& program, Diagnostics& diagnostics);

}  // namespace aco
