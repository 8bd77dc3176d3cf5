#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void lower_subgroups(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
