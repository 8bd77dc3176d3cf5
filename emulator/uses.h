#pragma once

#include "emulator/step.h"

namespace aco::emulator {

/// `Any` where the instruction does not say.
ValueType source_type(const Instruction& instruction, size_t index);
/// Of the first result.
ValueType result_type(const Instruction& instruction);

/// Before the step: tells the inputs how the instruction uses the values that came from them.
void report_uses(const Step& step, Inputs& inputs);

/// The origin that the step's result should inherit although it is computed: an offset pointer is still that pointer.
Origin inherited_origin(const Step& step);

/// After the step.
void pass_origin_on(Step& step, Origin origin);

}  // namespace aco::emulator
