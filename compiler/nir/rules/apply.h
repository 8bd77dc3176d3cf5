#pragma once

#include "compiler/nir/rules/rule.h"
#include "compiler/nir/transform.h"

namespace aco::nir {

/// Applies a set of rules in one sweep, also to what they make, and removes the operations that this leaves unread.
/// A lowering splits the vector operations that it must replace. The other sets pass over vector operations.
void apply_rules(Transform& transform, RuleSet set);

/// Applies one pattern, and leaves its result as the rule has it.
void apply_pattern(Transform& transform, const Pattern& pattern);

}  // namespace aco::nir
