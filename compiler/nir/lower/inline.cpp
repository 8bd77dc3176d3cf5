#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void inline_functions(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
