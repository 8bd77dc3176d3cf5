#include "compiler/ra/spill/entry_sets.h"

#include "compiler/ir/edges.h"

namespace aco::spill {

EntryChooser::EntryChooser(Plan& plan, const Liveness& liveness, const NextUses& next_uses, int32_t limit)
    : plan_(plan),
      liveness_(liveness),
      next_uses_(next_uses),
      limit_(limit),
      loop_demands_(plan.arena, plan.blocks.size()),
      resident_after_(plan.arena, plan.values.size()),
      candidates_(plan.arena) {
  find_loop_demands();
}

void EntryChooser::find_loop_demands() {
  IdTable<BlockId, BlockId> last(plan_.arena, plan_.blocks.size());
  for (const Block& block : plan_.program.blocks) {
    loop_demands_[block.id] = plan_.bank.share_of(liveness_.max_demand(block.id));
    last[block.id] = block.id;
  }
  // Inner loops come first, so that the outer ones can step over them.
  const ArenaVector<Loop> loops = find_loops(plan_.program, plan_.arena);
  for (auto loop = loops.rbegin(); loop != loops.rend(); ++loop) {
    for (BlockId id = loop->header; id <= loop->last; id = BlockId(last[id].index() + 1))
      loop_demands_[loop->header] = std::max(loop_demands_[loop->header], loop_demands_[id]);
    last[loop->header] = loop->last;
  }
}

int32_t EntryChooser::choose(const Block& block, ArenaVector<Entrant>& chosen) {
  list_candidates(block);
  const uint32_t arrivals = count_misses(block);
  const bool is_loop = arrivals < predecessors(block, plan_.bank.cfg()).size();
  if (is_loop)
    want_at_loop(block);
  else
    want_at_join(block, arrivals);

  int32_t absent = 0;
  int32_t unspillable = plan_.bank.share_of(liveness_.demand_in(block.id));
  for (const Candidate& candidate : candidates_) {
    absent += candidate.size;
    if (!candidate.phi) unspillable -= candidate.size;
  }
  fill(limit_ - unspillable);

  chosen.clear();
  for (const Candidate& candidate : candidates_) {
    if (!candidate.is_chosen) continue;
    chosen.push_back({candidate.value, is_loop || candidate.misses != 0});
    absent -= candidate.size;
  }
  return absent;
}

void EntryChooser::list_candidates(const Block& block) {
  candidates_.clear();
  const auto add = [&](TempId value, const Instruction* phi) {
    const RegClass reg_class = plan_.program.class_of(value);
    if (plan_.bank.holds(reg_class))
      candidates_.push_back({value, plan_.bank.size_of(reg_class), next_uses_.first_use(value), 0, phi});
  };
  for (const TempId value : liveness_.live_in(block.id, plan_.bank.cfg()))
    add(value, nullptr);
  for (const Instruction* phi : phis_of(block))
    if (const Definition result = phi->definition(); result.is_temp() && !result.has(DefinitionFlag::Kill))
      add(result.temp(), phi);
}

/// Returns the number of earlier predecessors.
uint32_t EntryChooser::count_misses(const Block& block) {
  uint32_t arrivals = 0;
  const BlockList& preds = predecessors(block, plan_.bank.cfg());
  for (size_t edge = 0; edge < preds.size(); ++edge) {
    if (preds[edge] >= block.id) continue;
    ++arrivals;
    for (const TempId value : plan_.blocks[preds[edge]].exit)
      resident_after_[value] = preds[edge];
    // A reload before a branch would take registers from the other way.
    const bool has_room_for_code = successors(plan_.program.blocks[preds[edge]], plan_.bank.cfg()).size() == 1;
    for (Candidate& candidate : candidates_) {
      const TempId source = candidate.phi ? candidate.phi->operand(edge).temp() : candidate.value;
      if (!source || resident_after_[source] == preds[edge] || (candidate.phi && plan_.values[source].recipe)) continue;
      candidate.misses = has_room_for_code ? candidate.misses + 1 : static_cast<uint32_t>(preds.size());
    }
  }
  return arrivals;
}

/// A value that only some edges bring is reloaded on the others if that will surely spare the former a reload.
void EntryChooser::want_at_join(const Block& block, uint32_t arrivals) {
  const Distance soon = plan_.depths[block.id] ? beyond_loop : static_cast<Distance>(block.instructions.size());
  for (Candidate& candidate : candidates_)
    candidate.is_wanted =
        candidate.misses == 0 || (candidate.misses < arrivals && (candidate.phi || candidate.distance < soon));
}

/// What the loop uses is reloaded before it. What only passes through stays if the loop will never need its registers.
void EntryChooser::want_at_loop(const Block& block) {
  int32_t spare = limit_ - loop_demands_[block.id];
  for (Candidate& candidate : candidates_) {
    candidate.is_wanted = candidate.phi || candidate.distance < beyond_loop;
    if (!candidate.is_wanted) spare += candidate.size;
  }
  std::ranges::stable_sort(candidates_, {}, &Candidate::distance);
  for (Candidate& candidate : candidates_) {
    if (candidate.is_wanted || candidate.misses || candidate.size > spare) continue;
    candidate.is_wanted = true;
    spare -= candidate.size;
  }
}

/// Chooses the wanted values with the nearest uses.
void EntryChooser::fill(int32_t room) {
  // The source of a spilled phi may have to pass through registers on its way from slot to slot.
  int32_t passage = 0;
  for (Candidate& candidate : candidates_) {
    candidate.is_chosen = candidate.is_wanted;
    if (candidate.is_chosen) room -= candidate.size;
    if (!candidate.is_chosen && candidate.phi) passage = std::max(passage, candidate.size);
  }
  if (room >= passage) return;

  std::ranges::stable_sort(candidates_, {}, &Candidate::distance);
  for (auto candidate = candidates_.rbegin(); candidate != candidates_.rend() && room < passage; ++candidate) {
    if (!candidate->is_chosen) continue;
    candidate->is_chosen = false;
    room += candidate->size;
    if (candidate->phi) passage = std::max(passage, candidate->size);
  }
}

}  // namespace aco::spill
