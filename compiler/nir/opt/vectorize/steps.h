// The steps of `nir-vectorize`.
#pragma once

#include "compiler/nir/opt/vectorize/groups.h"
#include "compiler/nir/transform.h"

namespace aco::nir {

/// Joins the loads of one vertex attribute.
void join_attributes(Transform& transform);
/// Moves loads of push constants to the first block, if there are few.
void gather_push_constants(Transform& transform);
/// Gives neighbouring accesses one offset, and a constant each that their instruction can hold.
void share_offsets(Transform& transform);
/// Joins the loads or the stores of each group into as few as the chip can do.
void join_accesses(Transform& transform, Motion motion);

}  // namespace aco::nir
