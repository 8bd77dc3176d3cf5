#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void remove_dead_flow(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
