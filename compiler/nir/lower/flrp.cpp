// nir-lower-flrp: applies compiler/nir/rules/lower-flrp.rules, which leave no `flrp`.
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/rules/apply.h"

namespace aco::nir {

void lower_flrp(Transform& transform) { apply_rules(transform, RuleSet::LowerFlrp); }

}  // namespace aco::nir
