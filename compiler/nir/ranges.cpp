#include "compiler/nir/ranges.h"

#include "compiler/support/arithmetic.h"

namespace aco::nir {

Ranges::Ranges(const Program& /*program*/, const Shader& /*shader*/, Arena& /*scratch*/) {}

uint32_t Ranges::upper_bound(Source source) {
  return static_cast<uint32_t>(constant_of(source).value_or(low_bits(source->bits)));
}

}  // namespace aco::nir
