// What an operand is a plain function of.
#pragma once

#include "compiler/opt/peephole/editor.h"

namespace aco::opt {

/// The SGPRs whose first bytes were copied to make a VGPR.
std::optional<Operand> scalar_behind(const Facts& facts, Operand operand);
/// The VGPRs, the same in every lane, from which an SGPR was read.
std::optional<Operand> vector_behind(const Facts& facts, Operand operand);

/// How many moves to VGPRs the expression would keep alive, for want of room on the constant bus.
unsigned count_needed_moves(const Facts& facts, const Expression& expression);

/// For packed math: what `outer` reads, where its operand is lane for lane what `inner` reads.
Source through_lanes(Source outer, Source inner);

}  // namespace aco::opt
