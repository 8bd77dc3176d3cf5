// Loads and stores of any size and alignment, split into what the hardware moves at once.
#pragma once

#include "compiler/isel/memory/access.h"
#include "compiler/isel/selector.h"

namespace aco::isel {

/// Whether the scalar unit, which moves whole aligned dwords, can load the result.
bool suits_scalar_unit(const Emitter& emitter, const MemoryAccess& access, const nir::Instruction& load);

/// Defines the instruction's result.
void load_bytes(Selector& selector, const MemoryAccess& given, const nir::Instruction& load);

/// Stores the components of `value` that `mask` names.
void store_bytes(Selector& selector, const MemoryAccess& access, nir::Source value, unsigned mask);

}  // namespace aco::isel
