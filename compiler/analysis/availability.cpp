#include "compiler/analysis/availability.h"

#include "compiler/analysis/loops.h"

namespace aco {

bool is_in_dominance_order(const Program& program) {
  const auto has_earlier = [](const Block& block, const BlockList& preds) {
    return preds.empty() || std::ranges::min(preds) < block.id;
  };
  return std::ranges::all_of(program.blocks, [&](const Block& block) {
    return has_earlier(block, block.logical_preds) && has_earlier(block, block.linear_preds) &&
           (is_entry(block) || !block.linear_preds.empty());
  });
}

Availability::Availability(const Program& program, Arena& arena)
    : program_(program), arena_(arena), loop_ends_(arena, program.blocks.size()) {
  const ArenaVector<Loop> loops = find_loops(program, arena);
  ArenaVector<BlockId> open(1, BlockId(program.blocks.size() - 1), arena);
  auto next = loops.begin();
  for (const Block& block : program.blocks) {
    while (open.back() < block.id)
      open.pop_back();
    for (; next != loops.end() && next->header == block.id; ++next)
      open.push_back(next->last);
    loop_ends_[block.id] = open.back();
  }
}

const Dominators& Availability::tree(Cfg cfg) const {
  std::optional<Dominators>& tree = trees_[static_cast<unsigned>(cfg)];
  if (!tree) tree.emplace(program_, cfg, arena_);
  return *tree;
}

}  // namespace aco
