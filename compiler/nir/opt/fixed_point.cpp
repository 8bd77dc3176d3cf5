#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void optimize(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
