#include "compiler/verify/loop_depth.h"

#include "compiler/analysis/loops.h"

namespace aco {

bool check_loop_depth(const Program& program, PassContext& context) {
  constexpr uint32_t max_depth = 512;
  if (program.blocks.size() <= max_depth) return true;  // Each loop has a header of its own.
  for (const Loop& loop : find_loops(program, context.scratch)) {
    if (loop.depth <= max_depth) continue;
    context.diagnostics.error({program.blocks[loop.header].line}, "loops nest more than {} deep", max_depth);
    return false;
  }
  return true;
}

}  // namespace aco
