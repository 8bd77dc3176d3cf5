#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void apply_algebra(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
