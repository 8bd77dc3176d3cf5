#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void scalarize(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
