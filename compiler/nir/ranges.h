#pragma once

#include "compiler/nir/module.h"

namespace aco::nir {

/// Upper bounds of values as unsigned numbers. It holds for the body as it was when this was made.
class Ranges {
public:
  Ranges(const Program& program, const Shader& shader, Arena& scratch);

  /// For the first component that `source` reads, which has at most 32 bits.
  uint32_t upper_bound(Source source);
};

}  // namespace aco::nir
