#include "printer/block_graph.h"

#include "compiler/nir/structure.h"

namespace aco {
namespace {

std::string spell_blocks(std::span<const BlockId> blocks) {
  std::string text;
  for (const BlockId block : blocks)
    if (block) text += fmt::format("{}b{}", text.empty() ? "" : " ", block.index());
  return text.empty() ? "-" : text;
}

}  // namespace

void print_block_graph(std::string& text, const nir::Shader& shader) {
  const auto print_row = [&](const auto&... cells) {
    text += fmt::format("// {:<6} {:<13} {:<6} {:<11} {}\n", cells...);
  };
  Arena scratch;
  const nir::Structure structure(shader, scratch);
  text += "\n// Block graph\n";
  print_row("block", "instructions", "loop", "successors", "predecessors");
  for (size_t index = 0; index < structure.block_count(); ++index) {
    const BlockId id(index);
    const nir::Structure::Block& block = structure[id];
    print_row(spell_blocks({&id, 1}), block.end - block.begin, spell_blocks({&block.loop, 1}),
              spell_blocks(block.succs), spell_blocks(block.preds));
  }
}

}  // namespace aco
