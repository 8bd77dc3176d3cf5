// The optimisations of NIR, in the order of the pass table. Each has a file, which says how it works.
#pragma once

#include "compiler/nir/transform.h"

namespace aco::nir {

void propagate_copies(Transform& transform);
void remove_trivial_phis(Transform& transform);
void remove_dead_code(Transform& transform);
void remove_dead_flow(Transform& transform);
void merge_equal_values(Transform& transform);
void flatten_ifs(Transform& transform);
void apply_algebra(Transform& transform);
void fold_constants(Transform& transform);
void simplify_undefined(Transform& transform);
void unroll_loops(Transform& transform);
void optimize(Transform& transform);
void divide_by_constants(Transform& transform);
void mark_read_only_loads(Transform& transform);
void narrow_textures(Transform& transform);
void remove_dead_stores(Transform& transform);
void shrink_loads(Transform& transform);
void hoist_loads(Transform& transform);
void vectorize_accesses(Transform& transform);
void hoist_descriptors(Transform& transform);
void merge_uniform_atomics(Transform& transform);
void apply_late_algebra(Transform& transform);
void pair_halves(Transform& transform);
void sink_values(Transform& transform);
void move_values(Transform& transform);

}  // namespace aco::nir
