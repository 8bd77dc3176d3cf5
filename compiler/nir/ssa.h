// Scalars that can be assigned anywhere in a body, and that become SSA values afterwards.
#pragma once

#include "compiler/nir/module.h"

namespace aco::nir {

using VariableId = Id<struct VariableTag>;

/// A `mov` of one component stands in the body for each access. All those of a variable have one size. A read's source
/// is not known yet.
struct VariableAccess {
  Instruction* move;
  VariableId variable;
  bool is_write;
};

/// Takes the accesses, which are in the order of the body, out of it. It adds the phis that reads need, in the order of
/// their variables. A variable is undefined until it is written.
void construct_ssa(Shader& shader, std::span<const VariableAccess> accesses, Arena& scratch);

}  // namespace aco::nir
