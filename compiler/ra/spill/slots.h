#pragma once

#include "compiler/ra/spill/stores.h"

namespace aco::spill {

/// Gives the values their slots, none of which crosses a multiple of `row` dwords. Returns how many dwords they take.
uint32_t assign_slots(Plan& plan, std::span<const StoredValue> stored, uint32_t row);

}  // namespace aco::spill
