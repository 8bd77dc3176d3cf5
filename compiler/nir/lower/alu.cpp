#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void lower_alu(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
