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

}  // namespace aco::postra
