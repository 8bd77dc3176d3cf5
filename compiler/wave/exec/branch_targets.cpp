#include "compiler/wave/exec/branch_targets.h"

#include <algorithm>
#include <utility>

#include "compiler/ir/builder.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

BlockId add_block_on_edge(Program& program, BlockId from, BlockId to, uint32_t line) {
  Block& block = program.add_block();
  block.line = line;
  block.kind = BlockKind::Uniform;
  Builder builder(program, block.instructions);
  builder.set_line(line);

  Block& successor = program.blocks[to];
  *std::ranges::find(successor.linear_preds, from) = block.id;
  block.linear_preds.push_back(from);
  if (const auto edge = std::ranges::find(successor.logical_preds, from); edge != successor.logical_preds.end()) {
    *edge = block.id;
    block.logical_preds.push_back(from);
    builder.emit(Opcode::p_logical_start);
    builder.emit(Opcode::p_logical_end);
  }
  builder.emit_branch(Opcode::p_branch, to);
  return block.id;
}

}  // namespace

void give_branches_targets(Program& program) {
  for (const Block& block : program.blocks) {
    Instruction* branch = pseudo_branch_of(block);
    if (!branch) continue;
    if (branch->is(Opcode::p_cbranch)) branch->set_opcode(Opcode::p_cbranch_nz);
    auto& targets = branch->branch().targets;
    if (targets[0] || (branch->is(Opcode::p_branch) && block.linear_succs.size() == 2)) continue;
    targets[0] = block.linear_succs.front();
    if (!branch->is(Opcode::p_branch)) targets[1] = block.linear_succs.back();
    if (branch->is(Opcode::p_cbranch_z)) std::swap(targets[0], targets[1]);
  }
}

void split_critical_edges(Program& program, Arena& scratch) {
  ArenaVector<BlockInsertion> insertions(scratch);
  const size_t count = program.blocks.size();
  for (size_t index = 0; index < count; ++index) {
    const BlockId id(index);
    if (program.blocks[id].linear_succs.size() != 2) continue;
    Instruction* branch = pseudo_branch_of(program.blocks[id]);
    if (!branch || branch->is(Opcode::p_branch) || is_divergent_branch(*branch)) continue;
    for (BlockId& target : branch->branch().targets) {
      if (program.blocks[target].linear_preds.size() < 2) continue;
      target = add_block_on_edge(program, id, target, branch->line());
      insertions.push_back({target, BlockId(index + 1)});
    }
  }
  if (!insertions.empty()) insert_blocks(program, insertions, scratch);
}

}  // namespace aco
