#include "compiler/hw/lower/dword_copies.h"

#include "compiler/hw/lower/moves.h"

namespace aco {
namespace {

constexpr unsigned scc = reg::scc.index();

}  // namespace

void DwordCopies::emit(const ScalarSet& results) {
  emit_chains();
  RegSet(moves_).for_each([&](unsigned start) {
    if (!moves_.test(start)) return;
    if (PhysReg(start).is_vgpr())
      break_vector_cycle({start, 1});
    else
      break_scalar_cycle(start, results);
  });
  emit_constants();
}

// ---- Copies outside cycles ----

void DwordCopies::emit_chains() {
  duplicated_.clear();
  ready_count_ = 0;
  moves_.for_each([&](unsigned to) { readers_[to] = readers_[sources_[to]] = 0; });
  moves_.for_each([&](unsigned to) { ++readers_[sources_[to]]; });
  moves_.for_each([&](unsigned to) {
    if (readers_[to] == 0) ready_[ready_count_++] = static_cast<uint16_t>(to);
  });

  // Half of a pair waits for the other half for as long as anything else can be done.
  std::array<uint16_t, PhysReg::count> waiting;
  unsigned waiting_count = 0;
  for (unsigned next = 0; next < ready_count_ || waiting_count > 0;) {
    const bool has_waited = next == ready_count_;
    const unsigned to = has_waited ? waiting[--waiting_count] : ready_[next++];
    if (!moves_.test(to)) continue;
    const bool is_low_half = is_pair(to);
    const bool is_high_half = to > 0 && is_pair(to - 1);
    if ((is_low_half && try_pair(to)) || (is_high_half && try_pair(to - 1))) continue;
    if ((is_low_half || is_high_half) && !has_waited) {
      waiting[waiting_count++] = static_cast<uint16_t>(to);
    } else {
      move(PhysReg(to), PhysReg(sources_[to]), 1);
      retire(to);
    }
  }
}

/// Whether one instruction could do the pending copies to `to` and the register after it.
bool DwordCopies::is_pair(unsigned to) const {
  return to + 1 < PhysReg::count && moves_.test(to) && moves_.test(to + 1) && sources_[to + 1] == sources_[to] + 1 &&
         can_move_pair(builder_.target(), PhysReg(to), PhysReg(sources_[to]));
}

/// Moves a pair unless another copy waits to read it.
bool DwordCopies::try_pair(unsigned to) {
  const unsigned from = sources_[to];
  const auto is_free = [&](unsigned reg) { return readers_[reg] == (reg == from || reg == from + 1 ? 1 : 0); };
  if (!is_free(to) || !is_free(to + 1)) return false;
  move(PhysReg(to), PhysReg(from), 2);
  moves_.reset(to, 2);
  retire(to);
  retire(to + 1);
  return true;
}

void DwordCopies::retire(unsigned to) {
  moves_.reset(to);
  const unsigned from = sources_[to];
  if (--readers_[from] == 0) {
    if (moves_.test(from)) ready_[ready_count_++] = static_cast<uint16_t>(from);
  } else if (to != scc) {
    duplicated_.set(from);
    duplicates_[from] = static_cast<uint16_t>(to);
  }
}

void DwordCopies::move(PhysReg to, PhysReg from, unsigned dwords) {
  if (dwords == 1)
    emit_move(builder_, write_whole(to), read_whole(from));
  else
    emit_pair_move(builder_, to, from);
}

// ---- Cycles ----

void DwordCopies::break_vector_cycle(Cycle cycle) {
  if (!is_available(Opcode::v_swap_b32, builder_.target().chip())) {
    if (try_rotate_through_duplicate(cycle)) return;
    PhysReg temporary;
    constants_.for_each([&](unsigned to) { temporary = PhysReg(to); });
    if (temporary) return rotate_through(cycle, temporary);
  }
  rotate_by_swaps(cycle);
}

void DwordCopies::break_scalar_cycle(unsigned start, const ScalarSet& results) {
  const Cycle widest{start, is_cycle_of_pairs(start) ? 2U : 1U};
  if (try_rotate_through_duplicate(widest)) return;

  ScalarSet busy = free_.live_after() | results;
  constants_.for_each([&](unsigned to) { busy.remove({PhysReg(to), 4}); });
  if (try_break_scalar_cycle(widest, busy)) return;
  if (widest.dwords == 2 && try_break_scalar_cycle({start, 1}, busy)) return;
  if (const PhysReg temporary = free_.find_sgprs(1, busy, Growth::Allowed))
    return rotate_through({start, 1}, temporary);

  // All SGPRs and scc are taken, so a lane of a VGPR makes room. Only an ordinary SGPR can be read back from there:
  // the cycle's lowest member if that is one, and otherwise a borrowed s0.
  const PhysReg refuge = free_.spare_vgpr();
  if (start < reg::m0.index()) {
    emit_write_lane(builder_, refuge, 0, read_whole(PhysReg(sources_[start])));
    emit_read_lane(builder_, shift({sources_[start], 1}), refuge, 0);
    return;
  }
  const PhysReg borrowed = PhysReg::sgpr(0);
  emit_write_lane(builder_, refuge, 0, read_whole(borrowed));
  rotate_through({start, 1}, borrowed);
  emit_read_lane(builder_, borrowed, refuge, 0);
}

/// The ways that need no more registers than the program has.
bool DwordCopies::try_break_scalar_cycle(Cycle cycle, const ScalarSet& busy) {
  if (const PhysReg temporary = free_.find_sgprs(cycle.dwords, busy, Growth::Forbidden))
    rotate_through(cycle, temporary);
  else if (!busy.contains(reg::scc))
    rotate_by_swaps(cycle);
  else
    return false;
  return true;
}

bool DwordCopies::is_cycle_of_pairs(unsigned start) const {
  unsigned to = start;
  do {
    if (!is_pair(to)) return false;
    to = sources_[to];
  } while (to != start);
  return true;
}

/// A member that was copied out of the cycle needs no saving.
bool DwordCopies::try_rotate_through_duplicate(Cycle cycle) {
  const auto has_duplicate = [&](unsigned from) {
    if (!duplicated_.test(from)) return false;
    return cycle.dwords == 1 || (starts_pair(PhysReg(duplicates_[from])) && duplicated_.test(from + 1) &&
                                 duplicates_[from + 1] == duplicates_[from] + 1);
  };
  unsigned member = cycle.start;
  while (!has_duplicate(member)) {
    member = sources_[member];
    if (member == cycle.start) return false;
  }
  move(shift({member, cycle.dwords}), PhysReg(duplicates_[member]), cycle.dwords);
  return true;
}

void DwordCopies::rotate_through(Cycle cycle, PhysReg temporary) {
  move(temporary, PhysReg(cycle.start), cycle.dwords);
  move(shift(cycle), temporary, cycle.dwords);
}

/// Overwrites the start and goes on round the cycle. Returns the register that wants the start's old value.
PhysReg DwordCopies::shift(Cycle cycle) {
  for (unsigned to = cycle.start;; to = sources_[to]) {
    moves_.reset(to, cycle.dwords);
    if (sources_[to] == cycle.start) return PhysReg(to);
    move(PhysReg(to), PhysReg(sources_[to]), cycle.dwords);
  }
}

/// Each swap finishes one register, and carries the start's old value a step further.
void DwordCopies::rotate_by_swaps(Cycle cycle) {
  for (unsigned to = cycle.start;; to = sources_[to]) {
    moves_.reset(to, cycle.dwords);
    if (sources_[to] == cycle.start) return;
    emit_swap(builder_, PhysReg(to), PhysReg(sources_[to]), cycle.dwords);
  }
}

// ---- Constants ----

void DwordCopies::emit_constants() {
  unsigned first_unloaded = 0;
  constants_.for_each([&](unsigned to) {
    if (to < first_unloaded) return;
    const bool has_neighbour = to + 1 < PhysReg::count && constants_.test(to + 1);
    if (has_neighbour && try_load_pair(builder_, PhysReg(to), uint64_t{sources_[to + 1]} << 32 | sources_[to]))
      first_unloaded = to + 2;
    else
      emit_move(builder_, write_whole(PhysReg(to)), Operand::literal(sources_[to]));
  });
  constants_.clear();
}

}  // namespace aco
