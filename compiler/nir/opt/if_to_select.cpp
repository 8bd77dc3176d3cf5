#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void flatten_ifs(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
