// Counters that the hardware keeps: those in LDS that count active lanes, GDS, and the offsets of transform feedback.
#pragma once

#include "compiler/isel/selector.h"

namespace aco::isel {

// Each selects one operation, and returns false if the target lacks it.

/// `shared_append_amd` or `shared_consume_amd`.
bool count_lanes(Selector& selector, const nir::Instruction& instruction);
bool add_in_gds(Selector& selector, const nir::Instruction& add);
bool add_to_streamout_registers(Selector& selector, const nir::Instruction& add);
bool subtract_from_streamout_registers(Selector& selector, const nir::Instruction& subtract);
bool add_in_turn(Selector& selector, const nir::Instruction& add);

}  // namespace aco::isel
