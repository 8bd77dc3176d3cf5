// The lowerings of portable NIR, in the order of the pass table. Each has a file, which says how it works.
#pragma once

#include "compiler/nir/transform.h"

namespace aco::nir {

void inline_functions(Transform& transform);
void promote_variables(Transform& transform);
void lower_system_values(Transform& transform);
void scalarize(Transform& transform);
void lower_arrays(Transform& transform);
void lower_textures(Transform& transform);
void lower_subgroups(Transform& transform);
void lower_division(Transform& transform);
void lower_int64(Transform& transform);
void lower_flrp(Transform& transform);
void lower_alu(Transform& transform);
void keep_quad_coordinates(Transform& transform);

}  // namespace aco::nir
