// Reads the lines of a shader's body: ifs, loops, jumps, block headers, and through `OperationParser` all else.
#pragma once

#include "parser/nir/operation_parser.h"

namespace aco::nir {

class BodyParser {
public:
  BodyParser(Shader& shader, ShaderScope& scope, const Declarations& declarations, const Target& target,
             size_t text_size, Diagnostics& diagnostics)
      : shader_(shader),
        diagnostics_(diagnostics),
        builder_(shader),
        operations_(shader, scope, declarations, target, text_size, diagnostics) {}

  /// Reads what follows `impl`.
  void open_function(Cursor& cursor);
  /// Reads what follows the name of a function that is not the entry point.
  void open_with_parameters(Cursor& cursor);
  void parse_line(Cursor& cursor);
  /// Whether the text stands between the braces of `impl`, or after them.
  bool is_in_function() const { return function_ == Function::Open; }
  bool has_ended() const { return function_ == Function::Closed; }
  /// Whether Mesa could print a `}` at the start of a line here. It indents one as it did the `if` or the loop, and
  /// ends a function with an empty block.
  bool may_close_unindented() const {
    return scopes_.empty() ? has_end_block_ || labels_.empty() : scopes_.back().place.column == 1;
  }

  void finish();

private:
  enum class Function : uint8_t { Unwritten, Open, Closed };

  /// An arm or a loop whose closing brace is still to come.
  struct Scope {
    Op marker;
    Location place;
    /// Only some lanes may be in it.
    bool is_divergent;
  };

  void parse_statement(Cursor& cursor);
  std::optional<bool> accept_mark(Cursor& cursor);
  void parse_if(Cursor& cursor, Location place);
  void parse_stray_else(Cursor& cursor, Location place);
  void parse_loop(Cursor& cursor, Location place, std::optional<bool> mark);
  void parse_block_header(Cursor& cursor, std::optional<bool> mark);
  void close(Cursor& cursor, Location place);
  Instruction& add_marker(Op op, std::span<const Source> sources = {});
  bool is_divergent() const { return !scopes_.empty() && scopes_.back().is_divergent; }

  Shader& shader_;
  Diagnostics& diagnostics_;
  Builder builder_;
  OperationParser operations_;
  Function function_ = Function::Unwritten;
  Location function_place_;
  std::vector<Scope> scopes_;
  size_t loop_depth_ = 0;

  BlockLabels labels_;
  BlockId block_{0};
  Instruction* marker_ = nullptr;
  bool has_header_ = false;
  /// Of the empty block with which Mesa closes a function.
  bool has_end_block_ = false;
  Location first_unmarked_;
};

}  // namespace aco::nir
