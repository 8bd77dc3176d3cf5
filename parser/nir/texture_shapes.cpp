#include "parser/nir/texture_shapes.h"

namespace aco {

void infer_texture_shapes(nir::Shader&) {}

}  // namespace aco
