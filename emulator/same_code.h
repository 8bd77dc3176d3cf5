#pragma once

#include "compiler/ir/program.h"

namespace aco::emulator {

/// Whether the emulator would take the very same steps in both programs, on any inputs. They may differ in waits and
/// hints, which mean nothing to it. False proves nothing. They must have the same target.
bool have_same_code(const Program& first, const Program& second);

}  // namespace aco::emulator
