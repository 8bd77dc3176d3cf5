// What the built-in variables are in NIR.
#pragma once

#include "compiler/spirv/frame.h"

namespace aco::spirv {

/// Null if the hardware does not pass it as one in this stage.
Node* load_system_value(Frame& frame, spv::BuiltIn built_in);
/// Of a built-in that passes between stages or is a pixel's result. All others are refused.
unsigned location_of(spv::BuiltIn built_in);

}  // namespace aco::spirv
