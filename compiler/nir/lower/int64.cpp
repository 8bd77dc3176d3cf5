#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void lower_int64(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
