// nir-late-algebraic: applies compiler/nir/rules/late-algebraic.rules. No other optimisation follows, so it merges the
// equal values that the rules make.
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/rules/apply.h"

namespace aco::nir {

void apply_late_algebra(Transform& transform) {
  const size_t changes = transform.changes();
  apply_rules(transform, RuleSet::LateAlgebraic);
  if (transform.changes() == changes) return;
  propagate_copies(transform);
  merge_equal_values(transform);
  remove_dead_code(transform);
}

}  // namespace aco::nir
