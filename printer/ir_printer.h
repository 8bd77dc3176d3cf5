#pragma once

#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// Appends the whole state of the program: directives, blocks as Mesa prints them, and constant data.
void print_program(std::string& text, const Program& program);

/// Appends one instruction, with no indentation or newline.
void print_instruction(std::string& text, const Program& program, const Instruction& instruction);

}  // namespace aco
