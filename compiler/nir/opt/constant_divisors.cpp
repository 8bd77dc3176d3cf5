#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void divide_by_constants(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
