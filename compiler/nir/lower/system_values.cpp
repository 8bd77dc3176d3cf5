#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void lower_system_values(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
