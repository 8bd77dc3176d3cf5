#pragma once

#include "compiler/nir/module.h"

namespace aco::nir {

/// The header's word on whether inputs and outputs are already the hardware's. `nir-lower-io` sets it.
inline constexpr std::string_view hardware_io_field = "hardware_io";

/// Whether `nir-lower-io` has to give the shaders the code that their stage needs for inputs and outputs. If no header
/// says, the operations do. Shaders with exports or messages of their own are lowered, and so are Mesa's dumps.
bool needs_io_lowering(const Module& module);

}  // namespace aco::nir
