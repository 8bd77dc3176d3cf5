#pragma once

#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// Adds comments to a printed program.
class Commentator {
public:
  virtual ~Commentator() = default;

  /// These append whole lines: before the first block, and before a block's first instruction.
  virtual void comment_on_program(std::string& text) const = 0;
  virtual void comment_on_block(std::string& text, const Block& block) const = 0;
  /// What follows the semicolon on the instruction's line.
  virtual std::string comment_on_instruction(const Block& block, size_t index) const = 0;
};

/// Appends the whole state of the program: directives, blocks as Mesa prints them, and constant data.
void print_program(std::string& text, const Program& program, const Commentator* commentator = nullptr);

/// Appends one instruction, with no indentation or newline.
void print_instruction(std::string& text, const Program& program, const Instruction& instruction);

}  // namespace aco
