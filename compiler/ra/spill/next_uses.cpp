#include "compiler/ra/spill/next_uses.h"

#include <utility>

#include "compiler/ir/edges.h"

namespace aco::spill {
namespace {

/// The distance from a block that lies `steps` instructions earlier, and in `deeper` loops more.
inline Distance extend(Distance distance, size_t steps, int64_t deeper) {
  if (distance == never) return never;
  constexpr int64_t most_loops = never / beyond_loop - 1;
  int64_t loops = distance / beyond_loop;
  if (deeper) loops = std::clamp<int64_t>(loops + deeper, 0, most_loops);
  return static_cast<Distance>(loops * beyond_loop + std::min<size_t>(distance % beyond_loop + steps, beyond_loop - 1));
}

}  // namespace

NextUses::NextUses(const Program& program, const Liveness& liveness, const EdgeNumbers& edges,
                   const IdTable<BlockId, uint32_t>& loop_depths, Bank bank, Arena& arena)
    : program_(program),
      liveness_(liveness),
      edges_(edges),
      loop_depths_(loop_depths),
      bank_(bank),
      live_in_(arena, program.blocks.size()),
      phi_results_(arena, program.temp_count(), never),
      next_(arena, program.temp_count(), never),
      later_uses_(arena) {
  for (const Block& block : program.blocks)
    live_in_[block.id] = arena.make_array(liveness.live_in(block.id, bank.cfg()).size(), never);

  // Each sweep sees across one more back edge. A use that lies behind more than these is far enough to count as none.
  const unsigned sweeps = std::min(std::ranges::max(loop_depths) + 1, 4U);
  IdTable<BlockId, bool> is_stale(arena, program.blocks.size(), true);
  for (unsigned sweep = 0; sweep < sweeps; ++sweep) {
    for (size_t index = program.blocks.size(); index-- > 1;) {
      const Block& block = program.blocks[BlockId(index)];
      if (!std::exchange(is_stale[block.id], false) || !update(block)) continue;
      for (const BlockId pred : predecessors(block, bank.cfg()))
        is_stale[pred] = true;
    }
  }
}

bool NextUses::update(const Block& block) {
  measure(block);
  bool has_changed = false;
  const std::span<const TempId> values = liveness_.live_in(block.id, bank_.cfg());
  for (size_t i = 0; i < values.size(); ++i)
    has_changed |= std::exchange(live_in_[block.id][i], next_[values[i]]) != next_[values[i]];
  for (const Instruction* phi : phis_of(block))
    if (const TempId result = phi->definition().temp())
      has_changed |= std::exchange(phi_results_[result], next_[result]) != next_[result];
  return has_changed;
}

/// Calls `visit` with each value that an edge carries, its distance from the edge's end, and that end.
template <typename Visitor>
void NextUses::for_each_live_out(const Block& block, Visitor visit) const {
  edges_.for_each_exit(block, bank_.cfg(), [&](BlockId successor, size_t edge) {
    const std::span<const TempId> values = liveness_.live_in(successor, bank_.cfg());
    for (size_t i = 0; i < values.size(); ++i)
      visit(values[i], live_in_[successor][i], successor);
    for (const Instruction* phi : phis_of(program_.blocks[successor]))
      if (cfg_of(*phi) == bank_.cfg() && phi->definition().is_temp() && phi->operand(edge).is_temp())
        visit(phi->operand(edge).temp(), phi_results_[phi->definition().temp()], successor);
  });
}

void NextUses::measure(const Block& block) {
  for_each_live_out(block, [&](TempId value, Distance, BlockId) { next_[value] = never; });
  for_each_live_out(block, [&](TempId value, Distance distance, BlockId successor) {
    const int64_t deeper = int64_t{loop_depths_[block.id]} - loop_depths_[successor];
    next_[value] = std::min(next_[value], extend(distance, block.instructions.size(), deeper));
  });

  const size_t first = phis_of(block).size();
  size_t slot = 0;
  for (const Instruction* instruction : std::span(block.instructions).subspan(first))
    slot += instruction->operands().size() + instruction->definitions().size();
  later_uses_.resize(slot);
  for (size_t position = block.instructions.size(); position-- > first;) {
    const auto operands = std::as_const(*block.instructions[position]).operands();
    const auto results = std::as_const(*block.instructions[position]).definitions();
    for (size_t i = results.size(); i-- > 0;)
      later_uses_[--slot] = results[i].is_temp() ? next_[results[i].temp()] : never;
    for (size_t i = operands.size(); i-- > 0;)
      later_uses_[--slot] = operands[i].is_temp() ? next_[operands[i].temp()] : never;
    for (const Operand operand : operands)
      if (operand.is_temp()) next_[operand.temp()] = extend(0, position, 0);
  }
}

}  // namespace aco::spill
