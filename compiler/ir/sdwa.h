#pragma once

#include "compiler/ir/instruction.h"

namespace aco {

/// Whether the instruction has the SDWA encoding, or could have it with its present operands and modifiers.
bool can_use_sdwa(const Instruction& instruction, const Target& target);

/// Whether it has a lane mask that SDWA can have only in vcc.
bool sdwa_needs_vcc(const Instruction& instruction, const Target& target);

/// Gives it the SDWA encoding, if it has another, with the same meaning.
void convert_to_sdwa(Instruction& instruction);

}  // namespace aco
