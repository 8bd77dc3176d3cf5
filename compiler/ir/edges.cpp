#include "compiler/ir/edges.h"

#include <algorithm>
#include <utility>

namespace aco {

const Instruction* terminator_of(const Block& block) {
  for (auto position = block.instructions.rbegin(); position != block.instructions.rend(); ++position) {
    const Instruction& last = **position;
    if (last.is(Opcode::p_logical_end)) continue;
    // A conditional pseudo-branch names both ways on.
    const bool terminates = last.format() == Format::PseudoBranch || last.has(Trait::Terminator) ||
                            last.is(Opcode::p_end_with_regs) || last.is(Opcode::p_return);
    return terminates ? &last : nullptr;
  }
  return nullptr;
}

bool is_loop_header(const Block& block) {
  return std::ranges::any_of(block.linear_preds, [&](BlockId pred) { return pred >= block.id; });
}

Instruction* pseudo_branch_of(const Block& block) {
  if (block.instructions.empty() || block.instructions.back()->format() != Format::PseudoBranch) return nullptr;
  return block.instructions.back();
}

void derive_linear_edges(Program& program) {
  for (Block& block : program.blocks) {
    block.linear_preds.clear();
    block.linear_succs.clear();
  }

  for (const Block& block : program.blocks) {
    const auto link = [&](BlockId successor) {
      BlockList& preds = program.blocks[successor].linear_preds;
      if (preds.empty() || preds.back() != block.id) preds.push_back(block.id);
    };
    for (const Instruction* instruction : block.instructions) {
      if (!instruction->is_branch()) continue;
      for (BlockId target : instruction->branch().targets)
        if (target) link(target);
    }
    const BlockId next(block.id.index() + 1);
    if (next != program.blocks.next_id() && falls_through(block)) link(next);
  }
  for (const Block& block : program.blocks)
    for (BlockId pred : block.linear_preds)
      program.blocks[pred].linear_succs.push_back(block.id);
}

void insert_blocks(Program& program, std::span<const BlockInsertion> insertions, Arena& scratch) {
  // A counting sort by place.
  const size_t older = program.blocks.size() - insertions.size();
  IdTable<BlockId, uint32_t> slots(scratch, older + 1);
  for (const BlockInsertion& insertion : insertions)
    ++slots[insertion.before];

  const std::span<BlockId> order = scratch.make_array<BlockId>(program.blocks.size());
  uint32_t position = 0;
  for (size_t index = 0; index <= older; ++index) {
    const uint32_t count = std::exchange(slots[BlockId(index)], position);
    position += count;
    if (index < older) order[position++] = BlockId(index);
  }
  for (const BlockInsertion& insertion : insertions)
    order[slots[insertion.before]++] = insertion.block;
  program.reorder_blocks(order, scratch);
}

}  // namespace aco
