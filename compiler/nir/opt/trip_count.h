#pragma once

#include <optional>

#include "compiler/ir/shader_info.h"
#include "compiler/nir/structure.h"

namespace aco::nir {

/// In how many iterations of a loop a condition is not yet `outcome`, if constants alone decide that and it is at most
/// `limit`. The loop must have one back edge.
std::optional<uint32_t> count_iterations(const Structure& structure, BlockId header, Instruction& condition,
                                         bool outcome, uint32_t limit, FloatMode mode);

}  // namespace aco::nir
