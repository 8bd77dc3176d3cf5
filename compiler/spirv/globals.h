#pragma once

#include "compiler/spirv/frame.h"
#include "compiler/spirv/translate.h"

namespace aco::spirv {

/// Declares the types, constants and variables outside functions. The parts of constants are made in `pool`.
void declare_globals(Translation& translation, nir::Shader& pool, std::span<const Specialization> specializations);

}  // namespace aco::spirv
