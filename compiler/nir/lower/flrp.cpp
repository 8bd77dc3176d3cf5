#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void lower_flrp(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
