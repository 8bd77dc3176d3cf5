#pragma once

#include "compiler/ir/builder.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// Appends the machine code for a p_reduce, p_inclusive_scan, p_exclusive_scan, p_bpermute_*, p_interp_gfx11 or
/// p_dual_src_export_gfx11. The code writes only the instruction's results and its linear VGPR operands, and leaves
/// exec as it was. An instruction that lacks a temporary which the code needs is an error.
void lower_cross_lane(Builder& builder, const Instruction& instruction, Diagnostics& diagnostics);

}  // namespace aco
