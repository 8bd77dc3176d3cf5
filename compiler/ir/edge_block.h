#pragma once

#include "compiler/ir/builder.h"

namespace aco {

/// Appends a block that leads from `from` to `to`, on the linear CFG and perhaps on the logical one. The caller puts it
/// among the predecessors of `to`, points the branch of `from` at it, and moves it to its place with `insert_blocks`.
inline BlockId add_block_on_edge(Program& program, BlockId from, BlockId to, bool is_logical, uint32_t line) {
  Block& middle = program.add_block();
  middle.line = line;
  middle.kind = BlockKind::Uniform;
  middle.linear_preds.push_back(from);
  Builder builder(program, middle.instructions);
  builder.set_line(line);
  if (is_logical) {
    middle.logical_preds.push_back(from);
    builder.emit(Opcode::p_logical_start);
    builder.emit(Opcode::p_logical_end);
  }
  builder.emit_branch(Opcode::p_branch, to);
  return middle.id;
}

}  // namespace aco
