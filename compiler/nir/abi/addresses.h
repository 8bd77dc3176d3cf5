#pragma once

#include "compiler/nir/transform.h"

namespace aco::nir {

/// Turns `load_global` and its kin into the forms that have a 32-bit offset and a constant beside their address.
void lower_addresses(Transform& transform);

}  // namespace aco::nir
