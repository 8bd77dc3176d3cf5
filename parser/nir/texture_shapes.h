// Mesa's text leaves out a texture operation's dimension and whether it reads an array.
#pragma once

#include "compiler/nir/module.h"

namespace aco {

/// Fills in the shape of each texture operation whose `image_dim` is `Unknown`, from its sources and the shader's
/// variables. It stays `Unknown` if two readings remain that would select different code.
void infer_texture_shapes(nir::Shader& shader);

}  // namespace aco
