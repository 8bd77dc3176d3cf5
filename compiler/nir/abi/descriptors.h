#pragma once

#include "compiler/nir/transform.h"

namespace aco::nir {

/// Loads descriptors from the ABI's sets, and loops over those that differ between lanes. The module has its arguments.
void lower_descriptors(Transform& transform);

}  // namespace aco::nir
