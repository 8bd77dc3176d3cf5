#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void unroll_loops(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
