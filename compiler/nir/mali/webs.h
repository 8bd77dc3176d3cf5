#pragma once

#include "compiler/nir/structure.h"
#include "compiler/nir/transform.h"

namespace aco::nir::mali {

/// Groups each phi with those of its sources that can share its register. For each value that needs a register, the
/// result has one value that stands for its whole group, and for the others null.
IdTable<ValueId, const Instruction*> find_webs(Transform& transform, const Structure& structure);

}  // namespace aco::nir::mali
