#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void promote_variables(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
