#pragma once

#include <optional>

#include "compiler/ir/shader_info.h"
#include "compiler/nir/structure.h"

namespace aco::nir {

struct TripCount {
  /// The first iteration, from 0, in which the condition is sure to have its outcome.
  uint32_t count = 0;
  /// It is sure not to have it before.
  bool is_exact = true;
};

/// When constants alone make a condition `outcome`, if that is no later than `limit`. The loop must have one back edge.
std::optional<TripCount> count_iterations(const Structure& structure, BlockId header, Instruction& condition,
                                          bool outcome, uint32_t limit, FloatMode mode);

}  // namespace aco::nir
