#pragma once

#include <vector>

#include "compiler/ir/program.h"

namespace aco {

/// Adds what hand-written IR may leave out: terminators, edges, block kinds, logical markers and block numbers.
/// `has_comment` tells for each block whether the text gave its predecessors and kind; those blocks keep them.
void complete_program(Program& program, IdVector<BlockId, bool> has_comment, Diagnostics& diagnostics);

}  // namespace aco
