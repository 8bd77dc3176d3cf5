#pragma once

#include "emulator/step.h"

namespace aco::emulator {

/// v_wmma_* of f16 and of bytes. False for the other matrix instructions, and with float modifiers.
bool execute_matrix_product(Step& step);

}  // namespace aco::emulator
