// Loads two dumps so that they can be compared.
#pragma once

#include <array>

#include "driver/compiler.h"
#include "driver/diff/pairing.h"

namespace aco {

/// Reads each side's dump as it stands, and selects instructions for NIR. What only one side says of the GPU, the wave
/// size or the shader holds for both. A program that breaks the IR's rules is returned with warnings, unless its
/// structure is unsound.
std::array<Result, 2> load_pair(Compiler& compiler, const Pairing& pairing, const Options& options);

}  // namespace aco
