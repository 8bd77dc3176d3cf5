// What leaves a wave by other ways than memory: its exports, and what it hands to the next part.
#pragma once

#include "emulator/outputs.h"
#include "emulator/scenario/scenario.h"

namespace aco::emulator {

/// A line for each channel of an export, for the address of a jump, and for each register that is handed over and that
/// a `.print` names. Lists are at least `lanes` long.
std::string spell_departures(const Outputs& outputs, const Scenario& scenario, unsigned wave, unsigned lanes);

/// From gfx11, parameters are stored to the ABI's attribute ring. This adds them as the exports that they stand for.
Outputs with_ring_as_exports(const Outputs& outputs);

}  // namespace aco::emulator
