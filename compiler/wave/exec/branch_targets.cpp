#include "compiler/wave/exec/branch_targets.h"

#include <optional>
#include <utility>

#include "compiler/analysis/edge_numbers.h"
#include "compiler/ir/edge_block.h"
#include "compiler/ir/edges.h"

namespace aco {
namespace {

BlockId split_edge(Program& program, const EdgeNumbers& edges, BlockId from, BlockId to, uint32_t line) {
  const auto number_on = [&](Cfg cfg) {
    std::optional<size_t> number;
    edges.for_each_exit(program.blocks[from], cfg, [&](BlockId successor, size_t edge) {
      if (successor == to) number = edge;
    });
    return number;
  };
  const std::optional<size_t> logical = number_on(Cfg::Logical);
  const BlockId middle = add_block_on_edge(program, from, to, logical.has_value(), line);
  if (logical) program.blocks[to].logical_preds[*logical] = middle;
  if (const std::optional<size_t> linear = number_on(Cfg::Linear)) program.blocks[to].linear_preds[*linear] = middle;
  return middle;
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
  std::optional<EdgeNumbers> edges;
  const size_t count = program.blocks.size();
  for (size_t index = 0; index < count; ++index) {
    const BlockId id(index);
    if (program.blocks[id].linear_succs.size() != 2) continue;
    Instruction* branch = pseudo_branch_of(program.blocks[id]);
    if (!branch || branch->is(Opcode::p_branch) || is_divergent_branch(*branch)) continue;
    for (BlockId& target : branch->branch().targets) {
      if (program.blocks[target].linear_preds.size() < 2) continue;
      if (!edges) edges.emplace(program, scratch);
      target = split_edge(program, *edges, id, target, branch->line());
      insertions.push_back({target, BlockId(index + 1)});
    }
  }
  if (!insertions.empty()) insert_blocks(program, insertions, scratch);
}

}  // namespace aco
