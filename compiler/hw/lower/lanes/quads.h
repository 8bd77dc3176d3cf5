// The inputs and outputs of pixel shaders that, from gfx11 on, are spread over the lanes of a quad.
#pragma once

#include "compiler/hw/lower/lanes/lane_builder.h"
#include "compiler/hw/lower/lanes/provisions.h"

namespace aco {

/// `result = p_interp_gfx11 temporary, attribute, channel, high half, i, j, m0` interpolates an f32, or for a 16-bit
/// result an f16, whose register it overwrites whole.
/// `result = p_interp_gfx11 temporary, attribute, channel, quad_perm, m0` reads the value at one vertex.
void lower_interpolation(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction);

/// `first, second, saved exec, lane mask, vcc, scc = p_dual_src_export_gfx11` and the four channels of each colour.
/// `first` and `second` have a VGPR for each channel that either colour defines.
void lower_dual_source_export(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction);

}  // namespace aco
