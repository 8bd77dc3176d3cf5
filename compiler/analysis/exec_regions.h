#pragma once

#include <cstdint>

#include "compiler/ir/program.h"

namespace aco {

/// Numbers the stretches of a program without exec masks so that the same lanes are active wherever the number is the
/// same. Visit the blocks in order, and each instruction before asking about it.
class ExecRegions {
public:
  ExecRegions(const Program& program, Arena& arena) : program_(program), at_end_(arena, program.blocks.size()) {}

  void enter(const Block& block);
  void visit(const Instruction& instruction) {
    if (instruction.is_valu() && !instruction.writes_exec()) return;
    if (instruction.is(Opcode::p_discard_if) || instruction.is(Opcode::p_demote_to_helper) ||
        instruction.is(Opcode::p_end_wqm) || instruction.writes_exec()) {
      at_end_[block_] = ++count_;
      at_top_level_ = is_top_level_ ? count_ : 0;
    }
  }
  uint32_t current() const { return at_end_[block_]; }

private:
  const Program& program_;
  IdTable<BlockId, uint32_t> at_end_;
  BlockId block_;
  bool is_top_level_ = false;
  uint32_t at_top_level_ = 0;  // What the next top-level block goes back to; 0 if lanes were lost on the way.
  uint32_t count_ = 0;
};

}  // namespace aco
