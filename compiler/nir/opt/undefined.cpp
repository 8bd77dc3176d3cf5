#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void simplify_undefined(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
