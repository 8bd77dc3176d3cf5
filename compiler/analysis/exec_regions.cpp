#include "compiler/analysis/exec_regions.h"

#include <algorithm>

#include "compiler/ir/edges.h"

namespace aco {
namespace {

/// Whether all active lanes leave the block the same way.
bool is_left_together(const Block& block) {
  if (block.linear_succs.size() == 1) return block.logical_succs == block.linear_succs;
  const Instruction* branch = pseudo_branch_of(block);
  return branch && !branch->operands().empty() && branch->operand(0).reg() == reg::scc;
}

}  // namespace

void ExecRegions::enter(const Block& block) {
  block_ = block.id;
  is_top_level_ = block.is(BlockKind::TopLevel) && !block.linear_preds.empty();
  const BlockList& preds = block.linear_preds;
  const bool continues =
      !preds.empty() && preds == block.logical_preds && std::ranges::all_of(preds, [&](BlockId pred) {
        return pred < block.id && at_end_[pred] == at_end_[preds[0]] && is_left_together(program_.blocks[pred]);
      });
  at_end_[block.id] = is_top_level_ && at_top_level_ ? at_top_level_ : continues ? at_end_[preds[0]] : ++count_;
  is_top_level_ = block.is(BlockKind::TopLevel);
  if (is_top_level_) at_top_level_ = at_end_[block.id];
}

}  // namespace aco
