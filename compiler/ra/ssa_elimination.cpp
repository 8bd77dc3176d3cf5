// Takes a program out of SSA form.
//
// Needs: a register for every value, and branches with targets.
// Leaves: no phis, no block that only passes control on, and no write of exec that nothing observes. The linear edges
// are those of the branches.
//
// Phis become parallel copies first, since that decides which blocks are empty. The rest is one sweep from the last
// block to the first, because each step feeds the next: with an empty `else` gone, the branch around it has one
// target; then nothing reads the inverted exec; then the block that inverted it is empty too.
#include "compiler/ra/ssa_elimination.h"

#include "compiler/ir/jump_threader.h"
#include "compiler/ra/exec_writes.h"
#include "compiler/ra/phi_copies.h"

namespace aco {

void eliminate_ssa(Program& program, PassContext& context) {
  replace_phis_with_copies(program, context.scratch);

  JumpThreader threader(program, context);
  ExecWriteRemover exec_writes(program, context);
  for (auto block = program.blocks.rbegin(); block != program.blocks.rend(); ++block) {
    threader.thread_branches(*block);
    exec_writes.remove_dead_writes(*block);
    threader.remove_if_empty(*block);
  }
  threader.finish();
}

}  // namespace aco
