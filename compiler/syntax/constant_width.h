// The text does not show how wide a constant is: that follows from its instruction.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/instruction.h"

namespace aco {

/// The type of an operand by the opcode table; `Any` where that does not tell.
ValueType operand_type(const Instruction& instruction, size_t index);

/// The bytes that a constant has as operand `index`, for any opcode but those that gather a vector.
unsigned implied_constant_bytes(const Instruction& instruction, size_t index, const Target& target);

/// Whether the operands are the parts of the result, so that only the sum of their sizes is known.
bool gathers_vector(const Instruction& instruction);

/// For an instruction that gathers a vector: the likeliest sizes of its constants, in order. Of the constants it
/// uses only what their spelling shows, so the printer can tell whether the parser would guess right.
std::vector<uint8_t> implied_part_bytes(const Instruction& instruction);

}  // namespace aco
