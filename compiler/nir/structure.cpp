#include "compiler/nir/structure.h"

#include <algorithm>

namespace aco::nir {

Structure::Structure(const Shader& shader, Arena& scratch)
    : body_(shader.body),
      blocks_(scratch, 1 + std::ranges::count_if(body_, &Instruction::is_marker)),
      positions_(scratch, blocks_.size()),
      block_of_(scratch, shader.id_count()) {
  find_blocks();
  find_successors();
  find_predecessors(scratch);
}

std::span<Instruction* const> Structure::phis(BlockId block) const {
  const std::span<Instruction* const> all = instructions(block);
  return {all.begin(), std::ranges::find_if(all, [](const Instruction* each) { return !each->is(Op::phi); })};
}

const Instruction* Structure::jump_of(BlockId block) const {
  const std::span<Instruction* const> all = instructions(block);
  return !all.empty() && all.back()->is_jump() ? all.back() : nullptr;
}

void Structure::find_blocks() {
  BlockId current(0);
  for (uint32_t position = 0; position < body_.size(); ++position) {
    Instruction& instruction = *body_[position];
    if (instruction.is_marker()) {
      Block& previous = blocks_[current];
      previous.end = position;
      current = BlockId(current.index() + 1);
      Block& block = blocks_[current];
      block.marker = &instruction;
      block.begin = position + 1;
      block.arm = current;
      block.loop = instruction.is(Op::begin_loop) ? current : previous.loop;
      if (instruction.is(Op::begin_else)) {
        block.partner = previous.arm;
        blocks_[previous.arm].partner = current;
      } else if (instruction.is(Op::end_if) || instruction.is(Op::end_loop)) {
        block.partner = instruction.is(Op::end_if) ? blocks_[previous.arm].partner : previous.arm;
        blocks_[previous.arm].after = blocks_[block.partner].after = current;
        const Block& before = blocks_[BlockId(block.partner.index() - 1)];
        block.arm = before.arm;
        block.loop = before.loop;
      }
    }
    block_of_[instruction.id] = current;
  }
  blocks_[current].end = static_cast<uint32_t>(body_.size());
}

void Structure::find_successors() {
  for (size_t index = 0; index + 1 < blocks_.size(); ++index) {
    Block& block = blocks_[BlockId(index)];
    const BlockId next(index + 1);
    if (const Instruction* jump = jump_of(BlockId(index))) {
      block.succs[0] = jump->is(Op::jump_break) ? blocks_[block.loop].after : block.loop;
      continue;
    }
    switch (blocks_[next].marker->op) {
    case Op::begin_if: block.succs[1] = blocks_[next].partner; [[fallthrough]];
    case Op::begin_loop: block.succs[0] = next; break;
    case Op::end_loop: block.succs[0] = block.loop; break;
    default: block.succs[0] = blocks_[block.arm].after;
    }
  }
}

void Structure::find_predecessors(Arena& scratch) {
  IdTable<BlockId, uint32_t> counts(scratch, blocks_.size());
  size_t edges = 0;
  blocks_[BlockId(0)].is_reachable = true;
  for (size_t index = 0; index < blocks_.size(); ++index) {
    const Block& block = blocks_[BlockId(index)];
    for (const BlockId succ : block.succs) {
      if (!succ) continue;
      positions_[BlockId(index)] = counts[succ]++;
      blocks_[succ].is_reachable |= block.is_reachable;
      ++edges;
    }
  }
  std::span<BlockId> room = scratch.make_array<BlockId>(edges);
  for (size_t index = 0; index < blocks_.size(); ++index) {
    const BlockId block(index);
    blocks_[block].preds = room.first(counts[block]);
    room = room.subspan(counts[block]);
  }
  for (size_t index = 0; index < blocks_.size(); ++index)
    for (const BlockId succ : blocks_[BlockId(index)].succs)
      if (succ) blocks_[succ].preds[positions_[BlockId(index)]] = BlockId(index);
}

}  // namespace aco::nir
