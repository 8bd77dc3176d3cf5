#include "compiler/nir/lower/lowerings.h"

namespace aco::nir {

void lower_textures(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
