// nir-algebraic: applies compiler/nir/rules/algebraic-*.rules. It folds constants as it goes, since a rule often makes
// one that the next rule needs.
#include "compiler/nir/opt/optimizations.h"
#include "compiler/nir/rules/apply.h"

namespace aco::nir {

void apply_algebra(Transform& transform) { apply_rules(transform, RuleSet::Algebraic); }

}  // namespace aco::nir
