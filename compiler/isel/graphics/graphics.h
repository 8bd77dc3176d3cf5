#pragma once

#include "compiler/nir/structure.h"

namespace aco::isel {

class Selector;

/// Call this after a pixel shader's body and before `finish`. It hands the outputs, if there are any, to the epilog.
void finish_pixel_shader(Selector& selector);

/// Call this after the phis of a top-level block. It frees the linear VGPRs that only earlier blocks sample with.
void end_quad_coordinates(Selector& selector, BlockId block);

}  // namespace aco::isel
