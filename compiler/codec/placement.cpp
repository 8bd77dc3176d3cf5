#include "compiler/codec/placement.h"

#include <algorithm>

#include "compiler/analysis/loops.h"
#include "compiler/codec/size.h"

namespace aco {
namespace {

uint32_t dwords_of(BlockId first, BlockId last, const IdTable<BlockId, uint32_t>& lengths) {
  uint32_t dwords = 0;
  for (uint32_t index = first.index(); index <= last.index(); ++index)
    dwords += lengths[BlockId(index)];
  return dwords;
}

/// The code of a `break` can follow the last branch back, and is part of the loop too. It ends at the loop's exit
/// block. Where that was empty and is gone, only an outermost loop can be sure that a `break` is its own.
BlockId last_block_of(const Loop& loop, const Program& program) {
  BlockId last = loop.last;
  for (uint32_t index = loop.last.index() + 1; index < program.blocks.size(); ++index) {
    const Block& block = program.blocks[BlockId(index)];
    const bool starts_loop = std::ranges::any_of(block.linear_preds, [&](BlockId pred) { return pred >= block.id; });
    if (block.is(BlockKind::LoopExit)) return BlockId(index - 1);
    const bool ends_loop = !block.linear_succs.empty() && block.linear_succs.front() <= block.id;
    if (starts_loop || ends_loop || block.is(BlockKind::TopLevel)) break;
    if (loop.depth == 1 && block.is(BlockKind::Break)) last = block.id;
  }
  return last;
}

ArenaVector<InnermostLoop> find_innermost_loops(const Program& program, const IdTable<BlockId, uint32_t>& lengths,
                                                Arena& scratch) {
  ArenaVector<InnermostLoop> innermost(scratch);
  const ArenaVector<Loop> loops = find_loops(program, scratch);
  for (size_t i = 0; i < loops.size(); ++i) {
    const Loop& loop = loops[i];
    if (i + 1 < loops.size() && loop.contains(loops[i + 1].header)) continue;
    // Only decoded blocks have no kind. Whatever padding their compiler chose is among their instructions.
    if (program.blocks[loop.header].kind.empty()) continue;
    const BlockId last = last_block_of(loop, program);
    const uint32_t dwords = dwords_of(loop.header, last, lengths);
    innermost.push_back({loop.header, last, divide_rounding_up(dwords, cache_line_dwords)});
  }
  return innermost;
}

bool gains_from_alignment(const InnermostLoop& loop, uint32_t offset, const IdTable<BlockId, uint32_t>& lengths,
                          const Target& target) {
  const uint32_t into_line = offset % cache_line_dwords;
  const uint32_t end = into_line + dwords_of(loop.header, loop.last, lengths);
  const bool saves_a_line = end > loop.cache_lines * cache_line_dwords;
  const bool is_cheap = cache_line_dwords - into_line < 8;
  return saves_a_line && (loop.cache_lines == 1 || changes_prefetch_mode(loop, target) || is_cheap);
}

}  // namespace

IdTable<BlockId, uint32_t> measure_blocks(const Program& program, Arena& scratch) {
  IdTable<BlockId, uint32_t> lengths(scratch, program.blocks.size());
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      lengths[block.id] += encoded_dwords(*instruction, program.target);
  return lengths;
}

Placement place_blocks(const Program& program, const IdTable<BlockId, uint32_t>& lengths, Arena& scratch) {
  Placement placement{{scratch, program.blocks.size()}, 0, find_innermost_loops(program, lengths, scratch)};
  auto loop = placement.loops.begin();
  for (const Block& block : program.blocks) {
    bool aligned = block.is(BlockKind::Resume);
    if (loop != placement.loops.end() && loop->header == block.id)
      aligned |= gains_from_alignment(*loop++, placement.dwords, lengths, program.target);
    if (aligned && placement.dwords % cache_line_dwords != 0) {
      placement.dwords = round_up(placement.dwords, cache_line_dwords);
      // The padding goes before any empty blocks, so that a branch to one skips it.
      for (uint32_t index = block.id.index() - 1; lengths[BlockId(index)] == 0; --index)
        placement.offsets[BlockId(index)] = placement.dwords;
    }
    placement.offsets[block.id] = placement.dwords;
    placement.dwords += lengths[block.id];
  }
  return placement;
}

}  // namespace aco
