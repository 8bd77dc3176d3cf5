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

void optimize_allocated(Program& program, PassContext& context) {
  postra::Census census(program, context.scratch);
  if (!census.names_all_accesses) return;
  postra::Cursor cursor(program, context, census);
  for (Block& block : program.blocks) {
    if (census.blocks[block.id].candidates_end == 0) continue;
    for (cursor.enter(block); !cursor.is_at_end(); cursor.advance()) {
      if (cursor.current().is_valu()) {
        if (cursor.follows_lane_move()) postra::fold_lane_move(cursor);
      } else if (const postra::Rewrite rewrite = postra::scalar_rewrite_for(cursor.current())) {
        rewrite(cursor);
      }
    }
    cursor.leave();
  }
}

}  // namespace aco
