// nir-optimize: repeats the optimisations until none of them changes anything.
//
// Loops are unrolled only when all else has settled, so that their sizes and counts are known as well as they can be.
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {
namespace {

constexpr ShaderPass simplifications[] = {
    promote_variables, scalarize,          propagate_copies, remove_trivial_phis, fold_constants,     remove_dead_code,
    remove_dead_flow,  merge_equal_values, flatten_ifs,      apply_algebra,       simplify_undefined,
};

/// No rules undo each other, so this only bounds the time that a strange shader can take.
constexpr size_t max_rounds = 256;

bool changes_anything(ShaderPass pass, Transform& transform) {
  const size_t before = transform.changes();
  pass(transform);
  transform.scratch().reset();
  return transform.changes() != before;
}

}  // namespace

void optimize(Transform& transform) {
  constexpr size_t count = std::size(simplifications);
  size_t idle_passes = 0;
  for (size_t step = 0; step < max_rounds * count; ++step) {
    idle_passes = changes_anything(simplifications[step % count], transform) ? 0 : idle_passes + 1;
    if (transform.context.diagnostics.has_errors()) return;
    if (idle_passes < count) continue;
    if (!changes_anything(unroll_loops, transform)) return;
    idle_passes = 0;
  }
  transform.context.remark({transform.shader.line}, "stopped after {} rounds, short of a fixed point", max_rounds);
}

}  // namespace aco::nir
