// Each function looks back from the cursor's instruction, and may replace or remove it and what feeds it.
#pragma once

#include "compiler/opt/postra/cursor.h"

namespace aco::postra {

// ---- conditions.cpp ----

/// At a scalar comparison for equality or inequality.
void simplify_zero_test(Cursor& cursor);
/// At an s_and that does not write exec.
void simplify_mask_test(Cursor& cursor);
/// At a parallel copy that does not write exec.
void simplify_scc_restore(Cursor& cursor);

// ---- exec.cpp ----

/// At a parallel copy that writes exec.
void simplify_exec_copy(Cursor& cursor);
/// At an s_and, s_andn2, s_or or s_xor.
void simplify_exec_logic(Cursor& cursor);
/// At an s_and_saveexec.
void simplify_saveexec(Cursor& cursor);

// ---- lane_moves.cpp ----

/// At a VALU instruction.
void fold_lane_move(Cursor& cursor);

using Rewrite = void (*)(Cursor&);

/// The one of conditions.cpp or exec.cpp that might apply, or null.
inline Rewrite scalar_rewrite_for(const Instruction& instruction) {
  using enum Opcode;
  const auto operands = instruction.operands();
  switch (instruction.opcode()) {
  case s_cmp_eq_i32:
  case s_cmp_eq_u32:
  case s_cmp_eq_u64:
  case s_cmp_lg_i32:
  case s_cmp_lg_u32:
  case s_cmp_lg_u64: return operands[0].is_constant(0) || operands[1].is_constant(0) ? simplify_zero_test : nullptr;
  case s_and_b32:
  case s_and_b64:
    if (instruction.writes_exec()) return simplify_exec_logic;
    return operands[0].reg() == reg::exec || operands[1].reg() == reg::exec ? simplify_mask_test : nullptr;
  case s_andn2_b32:
  case s_andn2_b64:
  case s_or_b32:
  case s_or_b64:
  case s_xor_b32:
  case s_xor_b64: return instruction.definition().reg() == reg::exec ? simplify_exec_logic : nullptr;
  case s_and_saveexec_b32:
  case s_and_saveexec_b64: return simplify_saveexec;
  case p_parallelcopy:
    if (instruction.writes_exec()) return simplify_exec_copy;
    return instruction.writes({reg::scc, 4}) ? simplify_scc_restore : nullptr;
  default: return nullptr;
  }
}

}  // namespace aco::postra
