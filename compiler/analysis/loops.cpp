#include "compiler/analysis/loops.h"

#include <algorithm>

namespace aco {

ArenaVector<Loop> find_loops(const Program& program, Arena& arena) {
  ArenaVector<Loop> loops(arena);
  ArenaVector<size_t> open(arena);  // The loops around the current block, outermost first.
  for (const Block& block : program.blocks) {
    BlockId last;
    for (BlockId pred : block.linear_preds)
      if (pred >= block.id) last = std::max(last, pred);
    if (!last) continue;

    while (!open.empty() && loops[open.back()].last < block.id)
      open.pop_back();
    if (open.empty() || last <= loops[open.back()].last) {
      open.push_back(loops.size());
      loops.push_back({block.id, last, static_cast<uint32_t>(open.size())});
      continue;
    }
    // The range sticks out of some open loops. The outermost of those takes it in, and the others end here.
    while (open.size() > 1 && loops[open[open.size() - 2]].last < last) {
      loops[open.back()].last = block.id;
      open.pop_back();
    }
    loops[open.back()].last = last;
  }
  return loops;
}

IdTable<BlockId, uint32_t> loop_depths(const Program& program, Arena& arena) {
  // Each entry first holds its difference from the one before, modulo 2^32.
  IdTable<BlockId, uint32_t> depths(arena, program.blocks.size());
  for (const Loop& loop : find_loops(program, arena)) {
    ++depths[loop.header];
    if (loop.last.index() + 1 < depths.size()) --depths[BlockId(loop.last.index() + 1)];
  }
  uint32_t depth = 0;
  for (uint32_t& entry : depths)
    entry = depth += entry;
  return depths;
}

}  // namespace aco
