#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void propagate_copies(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
