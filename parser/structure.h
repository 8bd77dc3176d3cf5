// Reads hand-written `if`, `else`, `loop`, `break` and `continue`, and the instructions among them.
#pragma once

#include "compiler/ir/control_flow_builder.h"
#include "parser/instruction_parser.h"

namespace aco {

inline constexpr std::string_view mixed_control_flow =
    "a program with 'if' or 'loop' cannot have labels, branches or logical markers of its own";

/// Whether one of those words, or a closing brace, comes next.
bool at_structure(const Cursor& cursor);
bool is_made_by_structure(const Instruction* instruction);

class StructureParser {
public:
  StructureParser(Program& program, InstructionParser& instructions) : builder_(program), instructions_(instructions) {}

  /// Reads the rest of a line, which may hold several statements.
  void parse(Cursor& cursor);
  /// False if the nesting had an error, so that some of the text was not read.
  bool finish(Diagnostics& diagnostics);

private:
  void read_construct(Cursor& cursor);
  void read_closing_brace(Cursor& cursor);
  void read_instruction(Cursor& cursor);
  bool check_reachable(Cursor& cursor) const;

  ControlFlowBuilder builder_;
  InstructionParser& instructions_;
  /// After an error in the nesting, the rest of the text would only give more.
  bool is_lost_ = false;
};

}  // namespace aco
