#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void apply_late_algebra(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
