// Settles all that depends on where instructions lie.
//
// Needs: final machine code, with its waits, hazard cures and clauses.
// Leaves: prefetch modes around short loops, and branches that all reach their targets and avoid gfx10's faulty
// offset. It brings in no uncured hazard, and a second run changes nothing.
//
// Padding belongs to `emit`. Both passes get their offsets from `place_blocks`, so they agree.
#include "compiler/hw/layout/layout.h"

#include <utility>

#include "compiler/codec/branch_map.h"
#include "compiler/codec/offset_bug.h"
#include "compiler/hw/layout/far_branches.h"
#include "compiler/hw/layout/prefetch.h"

namespace aco {
namespace {

/// Decides without sizing a single instruction, and so spares nearly all shaders that work.
bool is_surely_within_reach(const Program& program) {
  constexpr size_t longest_instruction = 5;  // An image instruction with thirteen separate addresses.
  size_t dwords = 0;
  for (const Block& block : program.blocks)
    dwords += cache_line_dwords + longest_instruction * block.instructions.size();
  return std::cmp_less_equal(dwords, branch_reach);
}

}  // namespace

void lay_out(Program& program, PassContext& context) {
  if (program.target.has(Feature::PrefetchModes)) set_prefetch_modes(program, context.scratch);

  const bool has_offset_bug = program.target.has(Feature::BranchOffset3fBug) && program.blocks.size() > 1;
  if (!has_offset_bug && is_surely_within_reach(program)) return;

  for (unsigned attempt = 0;; ++attempt) {
    BranchMap map(program, context.scratch);
    if (has_offset_bug) map = avoid_offset_3f(program, std::move(map), context.scratch);
    const PlacedBranch* far = find_branch_out_of_reach(map);
    if (!far) return;
    if (!chain_far_branches(program, map, attempt, context.scratch)) {
      context.diagnostics.error(far->instruction->location(),
                                "this branch cannot reach its target: too many far branches to different targets "
                                "cross the same code");
      return;
    }
  }
}

}  // namespace aco
