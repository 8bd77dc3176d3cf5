// Buffer accesses that convert their data, by the descriptor's format or by one that the instruction names.
#pragma once

#include "compiler/isel/memory/access.h"
#include "compiler/isel/selector.h"
#include "compiler/nir/formats.h"

namespace aco::isel {

// Each returns false if the target cannot convert to or from that many components of that size.

bool load_converted(Selector& selector, const MemoryAccess& access, const nir::Instruction& load);
bool store_converted(Selector& selector, const MemoryAccess& access, nir::Source value, unsigned mask);

/// The components are the channels in the order of memory. A channel of 64 bits counts as two of 32.
bool load_typed(Selector& selector, const MemoryAccess& access, const nir::Instruction& load,
                const nir::Format& format);

}  // namespace aco::isel
