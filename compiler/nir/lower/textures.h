#pragma once

#include <string_view>

namespace aco::nir {

/// In a portable shader's header: its textures have the hardware's coordinates.
inline constexpr std::string_view textures_lowered_field = "textures_lowered";

}  // namespace aco::nir
