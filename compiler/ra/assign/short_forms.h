// Encodings that depend on which registers an instruction gets.
#pragma once

#include "compiler/ir/instruction.h"

namespace aco::ra {

/// Asks for vcc where the instruction's encoding can name no other lane mask.
void pin_masks(Instruction& instruction, const Target& target);

/// The operand in whose register the result would allow a shorter encoding.
const Operand* accumulator_of(const Instruction& instruction, const Target& target);

/// Gives an instruction that has its registers the best opcode for them.
void choose_encoding(Instruction& instruction, const Target& target);

}  // namespace aco::ra
