// The words after an instruction's operands. One table serves both directions.
#pragma once

#include <string>

#include "compiler/ir/instruction.h"
#include "compiler/syntax/cursor.h"

namespace aco {

/// Whether the low bits of opsel are written `fi` and `bound_ctrl:1`, not as `hi()` around operands.
bool has_lane_flags_in_opsel(const Instruction& instruction);

/// Appends the modifiers, each after a space, in Mesa's order. Branch targets are not modifiers.
void print_modifiers(std::string& text, const Instruction& instruction, const Target& target);

/// Reads modifiers, in any order, to the end of the line or to a VOPD instruction's `::`. The instruction must
/// already have its operands and results.
void parse_modifiers(Cursor& cursor, Instruction& instruction, const Target& target);

}  // namespace aco
