#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Whether an instruction leaves a new mask in exec. Pseudo-instructions that only borrow it put it back.
inline bool writes_exec_itself(const Instruction& instruction) {
  for (const Definition result : instruction.definitions()) {
    if (result.reg() == reg::exec || result.reg() == reg::exec_hi)
      return instruction.format() != Format::PseudoReduction;
  }
  return false;
}

/// What a program does to its lanes, apart from branching.
struct LaneSurvey {
  LaneSurvey(const Program& program, Arena& scratch);

  /// The blocks with an instruction, other than their branch, that exec-mask replaces or that writes exec.
  IdTable<BlockId, bool> has_lane_control;
  /// p_discard_if or p_demote_to_helper.
  bool discards = false;
  /// p_discard_if, which leaves no helper behind.
  bool terminates = false;
  bool asks_for_helpers = false;
  /// The first instruction that writes exec itself.
  const Instruction* exec_write = nullptr;
  /// The first of the blocks that do nothing but lead to the program's end. There exec does not matter.
  BlockId idle_tail;
};

}  // namespace aco
