#include "parser/structure.h"

#include <algorithm>

namespace aco {

using Construct = ControlFlowBuilder::Construct;

bool at_structure(const Cursor& cursor) {
  if (cursor.peek() == '}') return true;
  if (cursor.peek(1) == '_') return false;  // Most opcodes.
  const bool at_keyword = cursor.at_word("if") || cursor.at_word("else") || cursor.at_word("loop") ||
                          cursor.at_word("break") || cursor.at_word("continue");
  return at_keyword && cursor.peek(cursor.peek_word().size()) != ':';
}

bool is_made_by_structure(const Instruction* instruction) {
  return instruction->is_branch() || instruction->is(Opcode::p_logical_start) || instruction->is(Opcode::p_logical_end);
}

void StructureParser::parse(Cursor& cursor) {
  builder_.set_line(cursor.location().line);
  while (!is_lost_ && !cursor.at_end()) {
    if (cursor.peek() == '}')
      read_closing_brace(cursor);
    else if (at_structure(cursor))
      read_construct(cursor);
    else
      read_instruction(cursor);
    is_lost_ = cursor.failed();
  }
}

bool StructureParser::finish(Diagnostics& diagnostics) {
  if (is_lost_) return false;
  if (const Construct open = builder_.innermost(); open != Construct::None) {
    diagnostics.error({builder_.opening_line()}, "this '{}' has no closing '}}'",
                      open == Construct::Loop ? "loop" : "if");
    return false;
  }
  builder_.finish();
  return true;
}

bool StructureParser::check_reachable(Cursor& cursor) const {
  if (!builder_.is_reachable()) cursor.fail("this is never reached: every path before it breaks or continues");
  return builder_.is_reachable();
}

void StructureParser::read_construct(Cursor& cursor) {
  if (cursor.peek_word() == "else") return cursor.fail("'else' must follow the '}}' of an 'if', on the same line");
  if (!check_reachable(cursor)) return;
  const Location place = cursor.location();
  const std::string_view word = cursor.word();
  if (word == "break" || word == "continue") {
    if (!builder_.is_in_loop()) return cursor.fail_at(place, "'{}' is not inside a loop", word);
    return word == "break" ? builder_.emit_break() : builder_.emit_continue();
  }
  cursor.skip_spaces();
  const Operand condition = word == "if" ? instructions_.parse_condition(cursor) : Operand();
  cursor.skip_spaces();
  cursor.expect("{");
  if (cursor.failed()) return;
  return word == "if" ? builder_.begin_if(condition) : builder_.begin_loop();
}

void StructureParser::read_closing_brace(Cursor& cursor) {
  const Construct closed = builder_.innermost();
  if (closed == Construct::None) return cursor.fail("this '}}' closes nothing");
  cursor.advance();
  cursor.skip_spaces();
  if (closed == Construct::Then && cursor.accept_word("else")) {
    cursor.skip_spaces();
    cursor.expect("{");
    return builder_.begin_else();
  }
  if (closed != Construct::Loop) return builder_.end_if();
  const uint32_t line = builder_.opening_line();
  if (!builder_.end_loop()) cursor.fail_at({line}, "this loop never ends: it has no 'break'");
}

void StructureParser::read_instruction(Cursor& cursor) {
  if (!check_reachable(cursor)) return;
  const std::string_view rest = cursor.rest();
  // Only the instruction is searched, since the line may hold any number of others.
  size_t brace = rest.find('}');
  const std::string_view text = rest.substr(0, brace);
  if (before_comment(text) != text) brace = rest.size();
  const Location place = cursor.location();
  Cursor part = cursor.take(std::min(brace, rest.size()));
  Instruction* instruction = instructions_.parse(part);
  if (!instruction) return;
  if (is_made_by_structure(instruction)) return part.fail_at(place, "{}", mixed_control_flow);
  builder_.append(*instruction);
}

}  // namespace aco
