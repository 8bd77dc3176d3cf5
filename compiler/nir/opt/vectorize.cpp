#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void vectorize_accesses(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
