#include "compiler/verify/flow_limits.h"

#include "compiler/analysis/loops.h"

namespace aco {

bool check_flow_limits(const Program& program, PassContext& context) {
  constexpr uint32_t max_depth = 512;
  if (program.blocks.size() <= max_depth) return true;  // Each loop has a header of its own.
  for (const Block& block : program.blocks) {
    const size_t preds = std::max(block.logical_preds.size(), block.linear_preds.size());
    if (preds <= Instruction::max_slots || block.is(BlockKind::DiscardEarlyExit)) continue;
    context.diagnostics.error({block.line}, "a block may have at most {} predecessors", Instruction::max_slots);
    return false;
  }
  for (const Loop& loop : find_loops(program, context.scratch)) {
    if (loop.depth <= max_depth) continue;
    context.diagnostics.error({program.blocks[loop.header].line}, "loops nest more than {} deep", max_depth);
    return false;
  }
  return true;
}

}  // namespace aco
