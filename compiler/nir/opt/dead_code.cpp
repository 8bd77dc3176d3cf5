#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void remove_dead_code(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
