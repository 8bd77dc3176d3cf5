#pragma once

#include "compiler/nir/module.h"

namespace aco::nir {

/// Upper bounds of values as unsigned numbers. It holds for the body as it was when this was made.
class Ranges {
public:
  Ranges(const Program& program, const Shader& shader, Arena& scratch);

  /// For the first component that `source` reads. If that has 64 bits, the bound is for its lower half.
  uint32_t upper_bound(Source source) const {
    const uint32_t entry = entries_[source->id];
    return source->components == 1 ? entry : component_bounds_[entry + source.swizzle[0]];
  }

private:
  class Analysis;

  /// A scalar's bound, or where those of a vector start in `component_bounds_`.
  IdTable<ValueId, uint32_t> entries_;
  ArenaVector<uint32_t> component_bounds_;
};

}  // namespace aco::nir
