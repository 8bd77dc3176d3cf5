#pragma once

#include "compiler/nir/transform.h"

namespace aco::nir {

/// Gives a vertex or fragment shader's inputs and outputs the places that the ABI has for them, in terms of the header
/// fields that `lower_io` reads. The module has its arguments.
void place_varyings(Transform& transform);

}  // namespace aco::nir
