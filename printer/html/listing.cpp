#include "printer/html/listing.h"

#include <algorithm>

#include "compiler/ir/names.h"
#include "compiler/nir/structure.h"
#include "compiler/syntax/keywords.h"
#include "printer/ir_printer.h"
#include "printer/nir_printer.h"

namespace aco {
namespace {

/// Without the spaces that Mesa's syntax aligns with.
std::string compact(std::string text) {
  text.erase(std::unique(text.begin(), text.end(), [](char a, char b) { return a == ' ' && b == ' '; }), text.end());
  if (text.starts_with(' ')) text.erase(0, 1);
  return text;
}

void write_edges(JsonWriter& json, std::string_view name, std::span<const BlockId> predecessors, size_t first = 0) {
  json.key(name).open('[');
  for (const BlockId predecessor : predecessors)
    json.value(static_cast<int64_t>(first + predecessor.index()));
  json.close(']');
}

void write_block(JsonWriter& json, const Program& program, const Block& block, std::vector<PageLine>& lines) {
  json.open('{').key("name").value(spell(block));
  json.key("size").value(static_cast<int64_t>(block.instructions.size())).key("kinds").open('[');
  for (unsigned kind = 0; kind < std::size(keywords::block_kinds); ++kind)
    if (block.is(static_cast<BlockKind>(kind))) json.value(keywords::block_kinds[kind]);
  json.close(']');
  write_edges(json, "logical", block.logical_preds);
  write_edges(json, "linear", block.linear_preds);
  json.close('}');
  for (const Instruction* instruction : block.instructions) {
    std::string text;
    print_instruction(text, program, *instruction);
    lines.push_back({compact(std::move(text)), instruction->line()});
  }
}

/// NIR has one CFG, which passes for the logical one. A block's last line is the marker that ends it.
class NirWriter {
public:
  NirWriter(JsonWriter& json, std::vector<PageLine>& lines) : json_(json), lines_(lines) {}

  void write(const nir::Shader& shader) {
    const std::vector<std::string> names = spell_function_names(shader);
    title_ = keywords::software_stages[static_cast<unsigned>(shader.stage)];
    write_body(shader, names);
    previous_end_ = BlockId(first_block_ - 1);
    for (size_t position = 0; position < names.size(); ++position) {
      title_ = "function " + names[position];
      write_body(shader.functions[position], names);
    }
  }

private:
  static constexpr size_t deepest = 16;

  void write_body(const nir::Shader& shader, std::span<const std::string> function_names) {
    Arena scratch;
    const nir::Structure structure(shader, scratch);
    const std::vector<std::string> texts = spell_body(shader, function_names);
    ++scope_;
    for (size_t index = 0; index < structure.block_count(); ++index) {
      const nir::Structure::Block& block = structure[BlockId(index)];
      const size_t end = std::min<size_t>(block.end + 1, texts.size());
      write_block(shader, block, index, end - block.begin);
      for (size_t position = block.begin; position < end; ++position)
        add_line(*shader.body[position], texts[position]);
    }
    first_block_ += structure.block_count();
  }

  void write_block(const nir::Shader& shader, const nir::Structure::Block& block, size_t index, size_t size) {
    json_.open('{').key("name").value("b" + std::to_string(index)).key("size").value(static_cast<int64_t>(size));
    json_.key("scope").value(scope_).key("depth").value(static_cast<int64_t>(std::min(depth_, deepest)));
    json_.key("kinds").open('[');
    if (!block.marker) json_.value(title_);
    if (block.starts_with(nir::Op::begin_loop)) json_.value("loop-header");
    if (block.starts_with(nir::Op::end_loop)) json_.value("loop-exit");
    if (shader.has_divergence && block.marker && block.marker->has(nir::Mark::DivergentBlock)) json_.value("divergent");
    json_.close(']');
    // The second of two merged shaders follows the first.
    if (!block.marker && previous_end_ && !title_.starts_with("function "))
      write_edges(json_, "logical", {&previous_end_, 1});
    else
      write_edges(json_, "logical", block.preds, first_block_);
    write_edges(json_, "linear", {});
    json_.close('}');
  }

  void add_line(const nir::Instruction& instruction, const std::string& text) {
    depth_ -= instruction.is_marker() && text.starts_with('}');
    lines_.push_back({std::string(2 * std::min(depth_, deepest), ' ') + compact(text), instruction.line});
    depth_ += instruction.is_marker() && text.ends_with('{');
  }

  JsonWriter& json_;
  std::vector<PageLine>& lines_;
  /// What the first block of the current body is called.
  std::string title_;
  /// The last block of the shader before.
  BlockId previous_end_;
  /// Counts the shaders and functions from 1.
  int64_t scope_ = 0;
  size_t first_block_ = 0;
  size_t depth_ = 0;
};

}  // namespace

std::vector<PageLine> write_blocks(JsonWriter& json, const Program& program) {
  std::vector<PageLine> lines;
  json.break_line().key("blocks").open('[');
  for (const Block& block : program.blocks)
    write_block(json, program, block, lines);
  if (const nir::Module* module = nir::module_of(program)) {
    NirWriter writer(json, lines);
    for (const nir::Shader& shader : module->shaders)
      writer.write(shader);
  }
  json.close(']');
  return lines;
}

}  // namespace aco
