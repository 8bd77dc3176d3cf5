#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void remove_trivial_phis(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
