// What hand-written NIR may leave unsaid about its place in the hardware's pipeline.
#pragma once

#include "compiler/nir/module.h"
#include "compiler/support/diagnostics.h"

namespace aco::nir {

/// Chooses the hardware's stage, unless the text names it, and appends the arguments that the shaders need but do not
/// declare. The module must be parsed, and need not be verified. A second call changes nothing.
void complete_interface(Program& program, Diagnostics& diagnostics, bool has_hardware_stage);

/// The first half of that, which is all that portable NIR gets until it is lowered.
void complete_stage(Program& program);

/// The pixel input that a `load_barycentric_*` starts from. None for other instructions.
Role barycentrics_of(const Instruction& load);

}  // namespace aco::nir
