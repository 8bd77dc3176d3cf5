// Dwords that can be assigned anywhere in a body, and that become SSA values afterwards.
#pragma once

#include "compiler/nir/module.h"

namespace aco::nir {

using VariableId = Id<struct VariableTag>;

inline constexpr unsigned max_variables = 512;

/// A `mov` stands in the body for each access. A read's source is not known yet.
struct VariableAccess {
  Instruction* move;
  VariableId variable;
  bool is_write;
};

/// Takes the accesses, which are in the order of the body, out of it. It adds the phis that reads need. A variable is
/// undefined until it is written.
void promote_variables(Shader& shader, std::span<const VariableAccess> accesses, unsigned variable_count,
                       Arena& scratch);

}  // namespace aco::nir
