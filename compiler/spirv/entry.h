#pragma once

#include "compiler/spirv/frame.h"

namespace aco::spirv {

/// Makes the shader of an `OpEntryPoint`. The globals must be declared.
void translate_entry(Translation& translation, const Instruction& entry);

}  // namespace aco::spirv
