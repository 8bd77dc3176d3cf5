// Buffer accesses that convert their data, by the descriptor's format or by one that the instruction names.
#pragma once

#include "compiler/isel/memory/access.h"
#include "compiler/isel/selector.h"
#include "compiler/nir/formats.h"

namespace aco::isel {

/// For 1 to 4 channels of 16 or 32 bits in the descriptor's format. `none` if the target lacks it.
Opcode converting_load_opcode(const Emitter& emitter, unsigned bits, unsigned channels);
Opcode converting_store_opcode(const Emitter& emitter, unsigned bits, unsigned channels);

// Each returns false if the target cannot convert to or from that many components of that size.

bool load_converted(Selector& selector, const MemoryAccess& access, const nir::Instruction& load);
bool store_converted(Selector& selector, const MemoryAccess& access, nir::Source value, unsigned mask);

/// The components are the channels in the order of memory. A channel of 64 bits counts as two of 32.
bool load_typed(Selector& selector, const MemoryAccess& access, const nir::Instruction& load,
                const nir::Format& format);

}  // namespace aco::isel
