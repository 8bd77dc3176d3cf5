// Rewrites that depend on which registers the values got.
//
// Needs and leaves: SSA with a register for every value. No value changes its register, but some live longer, in
// registers that nothing else wanted meanwhile.
//
// One sweep counts the uses of each value. A second goes through each block, remembers when every register was last
// written (cursor.h), and offers each instruction to the rewrites that end in its opcode (rewrites.h).
#include "compiler/opt/postra/postra.h"

#include "compiler/opt/postra/rewrites.h"

namespace aco {
namespace postra {
namespace {

void rewrite(Cursor& cursor) {
  using enum Opcode;
  switch (cursor.current().opcode()) {
  case s_cmp_eq_i32:
  case s_cmp_eq_u32:
  case s_cmp_eq_u64:
  case s_cmp_lg_i32:
  case s_cmp_lg_u32:
  case s_cmp_lg_u64: return simplify_zero_test(cursor);
  case s_and_b32:
  case s_and_b64:
    if (!cursor.current().writes_exec()) return simplify_mask_test(cursor);
    [[fallthrough]];
  case s_andn2_b32:
  case s_andn2_b64:
  case s_or_b32:
  case s_or_b64:
  case s_xor_b32:
  case s_xor_b64: return simplify_exec_logic(cursor);
  case s_and_saveexec_b32:
  case s_and_saveexec_b64: return simplify_saveexec(cursor);
  case p_parallelcopy:
    if (cursor.current().writes_exec()) return simplify_exec_copy(cursor);
    return simplify_scc_restore(cursor);
  default:
    if (cursor.follows_lane_move() && cursor.current().is_valu()) fold_lane_move(cursor);
  }
}

}  // namespace
}  // namespace postra

void optimize_allocated(Program& program, PassContext& context) {
  postra::Census census(program, context.scratch);
  if (!census.names_all_accesses) return;
  postra::Cursor cursor(program, context, census);
  for (Block& block : program.blocks) {
    if (!census.blocks[block.id].has_candidates) continue;
    for (cursor.enter(block); !cursor.is_at_end(); cursor.advance())
      postra::rewrite(cursor);
    cursor.leave();
  }
}

}  // namespace aco
