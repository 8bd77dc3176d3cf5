#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void fold_constants(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
