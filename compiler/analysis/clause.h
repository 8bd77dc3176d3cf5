#pragma once

#include "compiler/ir/instruction.h"

namespace aco {

/// Whether it is an SMEM or VMEM access with an address, unlike a cache invalidation or a read of the clock.
inline bool can_be_in_clause(const Instruction& instruction) {
  return (instruction.is_vmem() || instruction.format() == Format::Smem) && !instruction.operands().empty();
}

/// Whether two instructions are likely to touch the same cache lines, and so gain from issuing back to back. This is
/// an equivalence among those that can be in a clause, on any generation, before and after register allocation.
///
/// The statistics "VMEM Clause" and "SMEM Clause" count its classes within each unbroken run of VMEM or of SMEM.
bool benefits_from_clause(const Instruction& first, const Instruction& next);

}  // namespace aco
