// nir-lower-alu: applies compiler/nir/rules/lower-alu.rules.
#include "compiler/nir/lower/lowerings.h"
#include "compiler/nir/rules/apply.h"

namespace aco::nir {

void lower_alu(Transform& transform) { apply_rules(transform, RuleSet::LowerAlu); }

}  // namespace aco::nir
