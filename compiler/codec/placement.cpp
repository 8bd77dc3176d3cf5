#include "compiler/codec/placement.h"

#include <algorithm>

#include "compiler/codec/size.h"

namespace aco {
namespace {

/// The last block that branches back to `block`, if any does.
BlockId last_latch(const Block& block) {
  BlockId last;
  for (BlockId pred : block.linear_preds)
    if (pred >= block.id) last = std::max(last, pred);
  return last;
}

ArenaVector<InnermostLoop> find_innermost_loops(const Program& program, const IdTable<BlockId, uint32_t>& lengths,
                                                Arena& scratch) {
  ArenaVector<InnermostLoop> loops(scratch);
  InnermostLoop open{};
  uint32_t dwords = 0;
  for (const Block& block : program.blocks) {
    // A header inside the open loop shows that one not to be innermost.
    if (const BlockId latch = last_latch(block)) {
      open = {block.id, latch, 0};
      dwords = 0;
    }
    dwords += lengths[block.id];
    if (block.id == open.last) loops.push_back({open.header, open.last, divide_rounding_up(dwords, cache_line_dwords)});
  }
  return loops;
}

bool gains_from_alignment(const InnermostLoop& loop, uint32_t offset, const IdTable<BlockId, uint32_t>& lengths,
                          const Target& target) {
  const uint32_t into_line = offset % cache_line_dwords;
  uint32_t end = into_line;
  for (uint32_t index = loop.header.index(); index <= loop.last.index(); ++index)
    end += lengths[BlockId(index)];
  const bool saves_a_line = end > loop.cache_lines * cache_line_dwords;
  const bool is_cheap = cache_line_dwords - into_line < 8;
  return target.has(Feature::InstructionCacheLines) && saves_a_line &&
         (loop.cache_lines == 1 || changes_prefetch_mode(loop, target) || is_cheap);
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
    if (aligned) placement.dwords = round_up(placement.dwords, cache_line_dwords);
    placement.offsets[block.id] = placement.dwords;
    placement.dwords += lengths[block.id];
  }
  return placement;
}

}  // namespace aco
