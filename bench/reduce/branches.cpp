// Edits of control flow out of SSA form, where jumps have been threaded and no phi depends on an edge.

#include <algorithm>

#include "bench/reduce/edits.h"
#include "bench/reduce/values.h"
#include "compiler/analysis/dominators.h"
#include "compiler/ir/edges.h"

namespace aco::reduce {
namespace {

/// Any block may have a branch, or could be joined with the next.
size_t count_blocks(const Program& program) {
  return is_ssa(program) || program.blocks.size() == 1 ? 0 : program.blocks.size();
}

/// A conditional branch is never taken, or the second way always; any other leads to the next block.
void fold(Program& program, Block& block, bool takes) {
  InstructionList& list = block.instructions;
  const BlockId next(block.id.index() + 1);
  BlockId destination = next;
  const auto branch = std::ranges::find_if(list, &Instruction::is_branch);
  if (branch == list.end() || next == program.blocks.next_id()) return;
  const BlockId* targets = (*branch)->branch().targets;
  if (takes && targets[0] > block.id) {
    destination = targets[0];
    list.erase(branch, list.end());
  } else {
    if (targets[1] > block.id) destination = targets[1];
    erase_if(list, [](const Instruction* instruction) { return instruction->is_branch(); });
  }
  const bool is_hardware = program.form == Form::Hardware;
  if (is_hardware && destination == next) return;
  list.push_back(&Instruction::create(program.arena(), is_hardware ? Opcode::s_branch : Opcode::p_branch, 0, 0, 0));
  list.back()->branch().targets[0] = destination;
}

template <typename Predicate>
void keep_blocks(Program& program, Predicate stays) {
  std::vector<BlockId> order;
  for (const Block& block : program.blocks)
    if (stays(block)) order.push_back(block.id);
  Arena scratch;
  program.reorder_blocks(order, scratch);
  derive_linear_edges(program);
}

/// Joins each block with those after it that only it leads to.
void join_chains(Program& program) {
  std::vector<bool> is_absorbed(program.blocks.size());
  Block* head = &program.blocks.front();
  for (size_t index = 1; index < program.blocks.size(); ++index) {
    Block& block = program.blocks[BlockId(index)];
    const Block& previous = program.blocks[BlockId(index - 1)];
    is_absorbed[index] = previous.linear_succs.size() == 1 && block.linear_preds.size() == 1 &&
                         block.linear_preds[0] == previous.id && !is_entry(block);
    if (!is_absorbed[index]) {
      head = &block;
      continue;
    }
    while (!head->instructions.empty() && head->instructions.back()->is_branch())
      head->instructions.pop_back();
    head->instructions.insert(head->instructions.end(), block.instructions.begin(), block.instructions.end());
    for (const BlockKind kind : {BlockKind::ExportEnd, BlockKind::EndWithRegs})
      head->kind.set(kind, block.is(kind));
  }
  keep_blocks(program, [&](const Block& block) { return !is_absorbed[block.id.index()]; });
}

/// False if that leaves the program no end.
bool fold_all(Program& program, Chunk chunk, unsigned way) {
  for (size_t index = chunk.begin; index < chunk.end; ++index)
    fold(program, program.blocks[BlockId(index)], way == 1);
  derive_linear_edges(program);
  Arena scratch;
  const Dominators dominators(program, Cfg::Linear, scratch);
  keep_blocks(program, [&](const Block& block) { return dominators.is_reachable(block.id); });
  join_chains(program);
  if (std::ranges::none_of(program.blocks, [](const Block& block) { return block.linear_succs.empty(); })) return false;

  // As in hand-written code, a lane now takes every edge that the wave takes.
  for (Block& block : program.blocks) {
    block.logical_preds = block.linear_preds;
    block.kind.set(BlockKind::LoopHeader, is_loop_header(block));
    erase_if(block.instructions, [](const Instruction* instruction) { return is_marker(*instruction); });
  }
  program.link_successors();
  return true;
}

}  // namespace

const Edit fold_branches{"branches", count_blocks, fold_all, 2};

}  // namespace aco::reduce
