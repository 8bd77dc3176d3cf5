#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void lower_division(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
