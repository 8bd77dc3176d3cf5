#pragma once

#include "compiler/opt/peephole/editor.h"

namespace aco::opt {

/// An operand of a phi that cannot share the phi's register.
struct EdgeCopy {
  BlockId block;
  Instruction* phi;
  uint32_t edge;
};

/// Where such a copy would be all that an arm of an if does, it is made before the branch, and the arm stays empty.
void hoist_edge_copies(Editor& editor, std::span<const EdgeCopy> copies);

}  // namespace aco::opt
