// The registers that hold something when a shader starts.
#pragma once

#include <cstdint>

#include "compiler/ir/register.h"

namespace aco::nir {

/// What the hardware or the driver puts in an argument, where the compiler must know.
enum class Role : uint8_t {
  none,
#define ROLE(name, ...) name,
#include "compiler/nir/roles.def"
#undef ROLE
};

struct Argument {
  RegClass reg_class;
  /// None for a pixel input that is declared, and so counts for `base`, but is not enabled.
  PhysReg reg;
  Role role = Role::none;
};

}  // namespace aco::nir
