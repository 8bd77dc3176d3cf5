#include "bench/reduce/outline.h"

#include <algorithm>

#include "bench/reduce/values.h"
#include "compiler/ir/edges.h"
#include "compiler/ir/names.h"
#include "printer/ir_printer.h"

namespace aco::reduce {
namespace {

/// Follows the logical CFG. It leaves out the guards against an empty exec mask, which the parser puts back.
class Outliner {
public:
  explicit Outliner(const Program& program) : program_(program), is_visited_(program.blocks.size()) {}

  std::optional<std::string> run() {
    const bool ends = !write_sequence(BlockId(0), 0);
    return ends && !is_lost_ ? std::optional(text_) : std::nullopt;
  }

private:
  void write_line(unsigned depth, std::string_view line) { text_.append(2UL * depth, ' ').append(line).append("\n"); }

  static bool is_guard(const Block& block) {
    const Instruction* branch = pseudo_branch_of(block);
    return branch && branch->reads({reg::exec, 4});
  }

  bool ends_guard(const Block& block) const {
    if (block.linear_preds.empty()) return false;
    const Block& bypass = program_.blocks[block.linear_preds.back()];
    return bypass.linear_preds.size() == 1 && is_guard(program_.blocks[bypass.linear_preds[0]]);
  }

  BlockId exit_of_loop(BlockId header) const {
    unsigned depth = 0;
    for (size_t index = header.index(); index < program_.blocks.size(); ++index) {
      const Block& block = program_.blocks[BlockId(index)];
      depth += block.is(BlockKind::LoopHeader);
      if (block.is(BlockKind::LoopExit) && --depth == 0) return block.id;
    }
    return {};
  }

  /// Returns the join that the sequence runs into, or nothing if it jumps or ends the program.
  BlockId write_sequence(BlockId id, unsigned depth) {
    while (id && !is_lost_) {
      is_lost_ = is_visited_[id.index()];
      is_visited_[id.index()] = true;
      const Block& block = program_.blocks[id];
      write_instructions(block, depth);
      const BlockList& next = block.logical_succs;
      if (next.empty()) return {};
      if (block.kind.has_any({BlockKind::Break, BlockKind::Continue, BlockKind::ContinueOrBreak})) {
        write_line(depth, block.is(BlockKind::Break) ? "break" : "continue");
        return {};
      }
      if (block.is(BlockKind::LoopPreheader))
        id = write_loop(next[0], depth);
      else if (is_guard(block) || ends_guard(program_.blocks[next[0]]) || (next.size() == 1 && depth == 0))
        id = next[0];
      else if (next.size() == 2)
        id = write_if(block, depth);
      else
        return next[0];
    }
    return {};
  }

  void write_instructions(const Block& block, unsigned depth) {
    for (const Instruction* instruction : block.instructions) {
      if (is_scaffolding(*instruction) || instruction->is_branch()) continue;
      std::string line;
      print_instruction(line, program_, *instruction);
      write_line(depth, std::string_view(line).substr(line.front() == ' '));
    }
  }

  /// Removes the last line if it is this one.
  bool take_back(unsigned depth, std::string_view line) {
    const std::string whole = "\n" + std::string(2UL * depth, ' ').append(line).append("\n");
    if (!text_.ends_with(whole)) return false;
    text_.resize(text_.size() - whole.size() + 1);
    return true;
  }

  BlockId write_loop(BlockId header, unsigned depth) {
    write_line(depth, "loop {");
    write_sequence(header, depth + 1);
    take_back(depth + 1, "continue");
    write_line(depth, "}");
    return exit_of_loop(header);
  }

  BlockId write_if(const Block& head, unsigned depth) {
    const Instruction* branch = pseudo_branch_of(head);
    is_lost_ |= !branch || !branch->is(Opcode::p_cbranch_z) || !branch->operand(0).is_temp();
    if (is_lost_) return {};
    const Operand condition = branch->operand(0);
    write_line(depth, "if " + spell(program_, condition.temp()) + (condition.reg() == reg::scc ? ":scc {" : " {"));
    const BlockId after_then = write_sequence(head.logical_succs[0], depth + 1);
    write_line(depth, "} else {");
    const BlockId after_else = write_sequence(head.logical_succs[1], depth + 1);
    take_back(depth, "} else {");
    write_line(depth, "}");
    return std::max(after_then, after_else);
  }

  const Program& program_;
  std::vector<bool> is_visited_;
  std::string text_;
  bool is_lost_ = false;
};

}  // namespace

std::optional<std::string> outline_of(const Program& program) {
  constexpr size_t most_blocks = 500;  // Which also bounds the recursion.
  if (program.form != Form::Selected || program.blocks.size() > most_blocks) return std::nullopt;
  return Outliner(program).run();
}

}  // namespace aco::reduce
