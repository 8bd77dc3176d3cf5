#include "parser/nir/body_parser.h"

#include <utility>

#include "compiler/syntax/nir_keywords.h"

namespace aco::nir {
namespace {

/// "  // flatten {"
uint32_t accept_control(Cursor& cursor, std::span<const std::string_view> names) {
  cursor.skip_spaces();
  for (unsigned control = 1; control < names.size(); ++control) {
    Cursor rest = cursor;
    if (!rest.accept("// ") || !rest.accept(names[control])) continue;
    cursor = rest;
    return control;
  }
  return 0;
}

void expect_brace(Cursor& cursor) {
  cursor.skip_spaces();
  cursor.expect("{");
}

}  // namespace

void BodyParser::open_function(Cursor& cursor) {
  if (function_ != Function::Unwritten || !shader_.body.empty())
    return cursor.fail("a shader has one 'impl', which holds all its instructions but those of a 'function'");
  function_ = Function::Open;
  cursor.skip_spaces();
  function_place_ = cursor.location();
  while (cursor.peek() && cursor.peek() != '{')
    cursor.advance();
  expect_brace(cursor);
  parse_line(cursor);
}

void BodyParser::open_with_parameters(Cursor& cursor) {
  function_ = Function::Open;
  function_place_ = cursor.location();
  cursor.skip_spaces();
  if (cursor.accept('(')) {
    cursor.skip_spaces();
    uint32_t position = 0;
    for (bool has_more = cursor.peek() != ')'; has_more; has_more = cursor.accept_comma())
      operations_.parse_parameter(cursor, position++);
    if (!cursor.accept(')')) cursor.fail_expecting("',' or ')'");
  }
  expect_brace(cursor);
  parse_line(cursor);
}

void BodyParser::parse_line(Cursor& cursor) {
  builder_.set_line(cursor.location().line);
  while (!cursor.at_end() && diagnostics_.error_count() <= max_errors)
    parse_statement(cursor);
}

std::optional<bool> BodyParser::accept_mark(Cursor& cursor) {
  const bool is_divergent = cursor.accept("div ");
  if (!is_divergent && !cursor.accept("con ")) return std::nullopt;
  cursor.skip_spaces();
  shader_.has_divergence = true;
  return is_divergent;
}

void BodyParser::parse_statement(Cursor& cursor) {
  const Location place = cursor.location();
  if (cursor.accept('}')) return close(cursor, place);
  if (has_end_block_ || has_ended()) return cursor.fail("the function has ended before this");
  const std::optional<bool> mark = accept_mark(cursor);
  if (is_letter(cursor.peek())) {
    if (cursor.accept_word("block")) return parse_block_header(cursor, mark);
    if (cursor.accept_word("loop")) return parse_loop(cursor, place, mark);
    if (cursor.accept_word("if")) return parse_if(cursor, place);
    if (cursor.accept_word("else")) return parse_stray_else(cursor, place);
    if (const bool is_break = cursor.accept_word("break"); is_break || cursor.accept_word("continue")) {
      if (loop_depth_)
        builder_.emit(is_break ? Op::jump_break : Op::jump_continue);
      else
        diagnostics_.error(place, "'{}' is not inside a loop", is_break ? "break" : "continue");
      return;
    }
  }
  const Cursor start = cursor;
  Instruction* instruction = operations_.parse(cursor);
  if (!instruction) {
    // Go on at a closing brace, so that one fault gives one message.
    cursor = start;
    const std::string_view rest = cursor.rest();
    return cursor.advance(std::min({rest.find_first_of("};"), rest.find("//"), rest.size()}));
  }
  if (!instruction->has_result()) return;
  instruction->marks.set(Mark::Divergent, mark.value_or(false));
  if (!mark && !first_unmarked_.line && !instruction->is(Op::load_const) && !instruction->is(Op::undefined))
    first_unmarked_ = place;
}

Instruction& BodyParser::add_marker(Op op, std::span<const Source> sources) {
  marker_ = &builder_.emit(op, sources);
  marker_->marks.set(Mark::DivergentBlock, is_divergent());
  block_ = BlockId(block_.index() + 1);
  has_header_ = false;
  return *marker_;
}

void BodyParser::parse_if(Cursor& cursor, Location place) {
  cursor.skip_spaces();
  Instruction* written = operations_.parse_condition(cursor);
  const Source condition = written ? *written : builder_.undefined(1);
  scopes_.push_back({Op::begin_if, place, is_divergent() || condition->is_divergent()});
  add_marker(Op::begin_if, {&condition, 1}).set(Index::control, accept_control(cursor, keywords::if_controls));
  expect_brace(cursor);
}

void BodyParser::parse_loop(Cursor& cursor, Location place, std::optional<bool> mark) {
  if (!mark && !first_unmarked_.line) first_unmarked_ = place;
  scopes_.push_back({Op::begin_loop, place, is_divergent() || mark.value_or(false)});
  ++loop_depth_;
  add_marker(Op::begin_loop)
      .set(Index::control, accept_control(cursor, keywords::loop_controls))
      .marks.set(Mark::Divergent, mark.value_or(false));
  expect_brace(cursor);
}

void BodyParser::close(Cursor& cursor, Location place) {
  if (scopes_.empty()) {
    if (!is_in_function()) return cursor.fail_at(place, "this '}}' closes nothing");
    function_ = Function::Closed;
    return;
  }
  cursor.skip_spaces();
  const Location else_place = cursor.location();
  const bool has_else = cursor.accept_word("else");
  const Op marker = std::exchange(scopes_.back().marker, Op::begin_else);
  if (marker == Op::begin_if) add_marker(Op::begin_else);
  if (has_else && marker == Op::begin_if) return expect_brace(cursor);
  scopes_.pop_back();
  loop_depth_ -= marker == Op::begin_loop;
  add_marker(marker == Op::begin_loop ? Op::end_loop : Op::end_if);
  if (has_else) parse_stray_else(cursor, else_place);
}

/// It opens an arm all the same, so that its closing brace has something to close.
void BodyParser::parse_stray_else(Cursor& cursor, Location place) {
  diagnostics_.error(place, "'else' must follow the '}}' of an if's first arm, on the same line");
  const Source condition = builder_.undefined(1);
  scopes_.push_back({Op::begin_if, place, false});
  add_marker(Op::begin_if, {&condition, 1});
  expect_brace(cursor);
}

/// "block b7:". Blocks follow from the braces, so this only gives one a label for phis, and its mark.
void BodyParser::parse_block_header(Cursor& cursor, std::optional<bool> mark) {
  cursor.skip_spaces();
  const Location place = cursor.location();
  cursor.expect("b");
  const auto label = static_cast<uint32_t>(cursor.number(0, INT32_MAX, "the block"));
  cursor.expect(":");
  if (cursor.failed()) return;
  const bool is_at_start = (shader_.body.empty() ? nullptr : shader_.body.back()) == marker_;
  if (std::exchange(has_header_, true) || !is_at_start) {
    has_end_block_ = scopes_.empty();
    if (!has_end_block_) cursor.fail_at(place, "a block starts only after a brace");
    return;
  }
  if (!labels_.emplace(label, block_).second) cursor.fail_at(place, "b{} is already defined", label);
  if (mark && marker_) marker_->marks.set(Mark::DivergentBlock, *mark);
}

void BodyParser::finish() {
  if (!scopes_.empty()) {
    const Scope& scope = scopes_.back();
    diagnostics_.error(scope.place, "this '{}' has no closing brace", scope.marker == Op::begin_loop ? "loop" : "if");
    return;
  }
  if (is_in_function()) diagnostics_.error(function_place_, "this function has no closing brace");
  operations_.finish(labels_);
  if (shader_.has_divergence && first_unmarked_.line)
    diagnostics_.error(first_unmarked_, "this needs 'div' or 'con', since others in the shader have such a mark");
  if (!shader_.has_divergence)
    for (Instruction* instruction : shader_.body)
      instruction->marks.set({Mark::Divergent, Mark::DivergentBlock}, false);
}

}  // namespace aco::nir
