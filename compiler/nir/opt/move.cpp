#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void move_values(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
