#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void lower_arrays(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
