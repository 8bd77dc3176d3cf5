#pragma once

#include "compiler/spirv/frame.h"

namespace aco::spirv {

/// Appends a function's body to the frame's. What it calls is added to the shader's functions. `result` takes what it
/// returns, and may be null.
void translate_body(Frame& frame, const Function& function, Variable* result);

}  // namespace aco::spirv
