#pragma once

#include "compiler/opt/peephole/editor.h"

namespace aco::opt {

/// The last sweep, from the end backwards: it drops what is dead, and gives each other instruction its final operands.
void finish(Editor& editor, Arena& scratch);

}  // namespace aco::opt
