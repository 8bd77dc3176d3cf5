#pragma once

#include <spirv/unified1/spirv.hpp11>

namespace aco::spirv {

bool is_supported(spv::Capability capability);

}  // namespace aco::spirv
