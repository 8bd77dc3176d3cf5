#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void shrink_loads(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
