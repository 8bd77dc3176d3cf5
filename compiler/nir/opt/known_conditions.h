#pragma once

#include "compiler/nir/transform.h"

namespace aco::nir {

/// Where an if has decided a boolean, what reads it reads a constant instead. This is a part of nir-dead-flow.
void propagate_conditions(Transform& transform);

}  // namespace aco::nir
