// What the rewrites need to know of the whole program.
#pragma once

#include "compiler/ir/program.h"

namespace aco::postra {

struct Census {
  Census(const Program& program, Arena& scratch);

  struct Value {
    uint32_t uses = 0;
    /// The cursor's clock at its definition; 0 until the cursor has passed that.
    uint32_t defined_at = 0;
  };
  struct BlockFacts {
    /// No rewrite applies to the instructions from this position on.
    uint32_t candidates_end = 0;
    /// `ssa-elim` will put copies before its p_logical_end.
    bool gets_phi_copies = false;
  };

  IdTable<TempId, Value> values;
  IdTable<BlockId, BlockFacts> blocks;
  /// The registers that are read somewhere without a temporary, so that counting says nothing of them.
  RegSet read_unnamed;
  /// No instruction reaches registers by an index, or calls other code.
  bool names_all_accesses = true;

private:
  void count(const Instruction& instruction);
  void note_phi(const Instruction& phi, const Block& block);
};

}  // namespace aco::postra
