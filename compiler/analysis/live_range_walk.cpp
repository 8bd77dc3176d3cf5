// Path exploration (Brandner et al., "Computing Liveness Sets for SSA-Form Programs"): from each use in another block
// than the definition's, walk up the CFG until the definition. That holds for any graph, and takes time in proportion
// to the sets that it finds. 64 values walk together.
#include "compiler/analysis/live_range_walk.h"

#include <bit>
#include <utility>

namespace aco {

LiveRangeWalk::LiveRangeWalk(const Program& program, Arena& arena)
    : program_(program),
      arena_(arena),
      origins_(arena, program.temp_count()),
      masks_(arena, program.blocks.size()),
      uses_(1, arena),
      values_{arena, arena},
      reached_(arena) {}

std::span<const ArenaVector<TempId>> LiveRangeWalk::solve(Cfg cfg, BlockId first, BlockId last) {
  const auto lists = arena_.make_array(last.index() + 1 - first.index(), ArenaVector<TempId>(arena_));
  ArenaVector<TempId>& values = values_[static_cast<unsigned>(cfg)];
  for (size_t start = 0; start < values.size(); start += batch_size) {
    const auto batch = std::span(values).subspan(start, std::min(batch_size, values.size() - start));
    walk(batch, cfg, first);
    for (const BlockId block : reached_) {
      uint64_t live = std::exchange(masks_[block].live, 0);
      if (!has_back_edge(program_.blocks[block], cfg)) continue;
      for (; live; live &= live - 1)
        lists[block.index() - first.index()].push_back(batch[std::countr_zero(live)]);
    }
    for (const TempId value : batch)
      if (const Origin origin = std::exchange(origins_[value], {}); origin.block) masks_[origin.block].defined = 0;
  }
  values.clear();
  return lists;
}

/// It always goes on with the last block that has news.
void LiveRangeWalk::walk(std::span<const TempId> batch, Cfg cfg, BlockId first) {
  reached_.clear();
  uint32_t cursor = 0;
  size_t waiting = 0;
  const auto reach = [&](BlockId block, uint64_t bits) {
    Masks& masks = masks_[block];
    bits &= ~(masks.defined | masks.live);
    if (!bits) return;
    if (!masks.live) reached_.push_back(block);
    waiting += !masks.news;
    masks.live |= bits;
    masks.news |= bits;
    cursor = std::max(cursor, block.index() + 1);
  };
  for (size_t bit = 0; bit < batch.size(); ++bit) {
    const Origin origin = origins_[batch[bit]];
    if (origin.block) masks_[origin.block].defined |= uint64_t{1} << bit;
    for (uint32_t use = origin.last_use; use; use = uses_[use].next)
      reach(uses_[use].block, uint64_t{1} << bit);
  }
  while (waiting) {
    const BlockId block(--cursor);
    const uint64_t news = std::exchange(masks_[block].news, 0);
    if (!news) continue;
    --waiting;
    for (BlockId pred : predecessors(program_.blocks[block], cfg))
      if (pred >= first) reach(pred, news);
  }
}

}  // namespace aco
