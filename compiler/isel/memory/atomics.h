#pragma once

#include "compiler/isel/memory/access.h"
#include "compiler/isel/selector.h"

namespace aco::isel {

/// `none` if no generation has one.
Opcode buffer_atomic_opcode(nir::AtomicOp op, unsigned bits);

/// `sources` starts with the atomic's operand, or for a swap with the value to compare and then the one to store.
/// Returns false if the target has no such atomic on the access's path.
bool select_atomic(Selector& selector, const MemoryAccess& access, const nir::Instruction& atomic,
                   std::span<const nir::Source> sources);

}  // namespace aco::isel
