// The words after an instruction's operands. One table serves both directions.
#pragma once

#include <string>

#include "compiler/ir/instruction.h"
#include "compiler/syntax/cursor.h"

namespace aco {

/// Appends the modifiers, each after a space, in Mesa's order. Branch targets are not modifiers.
void print_modifiers(std::string& text, const Instruction& instruction, const Target& target);

/// Reads modifiers, in any order, to the end of the line or to a VOPD instruction's `::`. The instruction must
/// already have its operands and results.
void parse_modifiers(Cursor& cursor, Instruction& instruction, const Target& target);

}  // namespace aco
