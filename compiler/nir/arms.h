// Questions about the arms of ifs and the bodies of loops, each of which is named by its first block.
#pragma once

#include "compiler/nir/structure.h"

namespace aco::nir {

/// The first arm of the same if, or the body itself.
inline BlockId first_arm(const Structure& structure, BlockId arm) {
  return structure[arm].starts_with(Op::begin_else) ? structure[arm].partner : arm;
}

inline BlockId last_block(const Structure& structure, BlockId arm) {
  const Structure::Block& first = structure[arm];
  return BlockId((first.starts_with(Op::begin_if) ? first.partner : first.after).index() - 1);
}

/// Whether a path leads through it and out at its closing brace.
inline bool reaches_end(const Structure& structure, BlockId arm) {
  const BlockId last = last_block(structure, arm);
  return structure[last].is_reachable && !structure.jump_of(last);
}

inline bool ends_with(const Structure& structure, BlockId arm, Op jump) {
  const Instruction* last = structure.jump_of(last_block(structure, arm));
  return last && last->is(jump);
}

inline bool is_empty(const Structure& structure, BlockId arm) {
  return last_block(structure, arm) == arm && structure.instructions(arm).empty();
}

}  // namespace aco::nir
