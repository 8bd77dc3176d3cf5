// Loops, found from the backward edges of the linear CFG. Block kinds play no part, so this works alike before and
// after empty blocks are removed, and on hand-written labels.
#pragma once

#include <cstdint>

#include "compiler/ir/program.h"

namespace aco {

/// The blocks from the target of a backward edge to the last block that branches back to it.
struct Loop {
  BlockId header;
  BlockId last;
  /// 1 for an outermost loop.
  uint32_t depth;

  constexpr bool contains(BlockId block) const { return header <= block && block <= last; }
};

/// The loops in the order of their headers. Any two are nested or disjoint: ranges that overlap in part, as the hops
/// of a far backward branch do, count as one loop.
ArenaVector<Loop> find_loops(const Program& program, Arena& arena);

/// How many loops each block lies in.
IdTable<BlockId, uint32_t> loop_depths(const Program& program, Arena& arena);

}  // namespace aco
