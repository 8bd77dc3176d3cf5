// A mask collects the phi's bits: each logical predecessor inserts those of its active lanes, and linear phis carry the
// mask from one to the next. In full, an insertion is `(mask & ~exec) | (value & exec)`.
//
// Most are shorter, because a lane arrives only once, so its bit still has the value that the mask started with. That
// is the base: undefined, a constant or one of the operands, whichever is cheapest. An operand that equals the base
// needs no insertion, and over a base of 0 there is nothing to clear.

#include "compiler/wave/phis/mask_merger.h"

#include <algorithm>

#include "compiler/ir/edges.h"
#include "compiler/ir/names.h"

namespace aco::phis {
namespace {

/// How many operands are tried as the base, so that a phi of very many takes linear time.
constexpr size_t max_candidates = 4;
/// What an instruction in a loop costs, where one outside costs 1.
constexpr unsigned loop_weight = 4;
/// An arm that has no instructions needs neither its exec mask nor its branch.
constexpr unsigned arm_cost = 2;

bool is_empty_arm(const Block& block) {
  const auto is_frame = [](const Instruction* each) {
    return each->is(Opcode::p_logical_start) || each->is(Opcode::p_logical_end) || each->is(Opcode::p_branch);
  };
  return block.linear_succs.size() == 1 && std::ranges::all_of(block.instructions, is_frame);
}

/// The base of a loop header's phi starts each iteration, so it does not hold for the lanes that enter the loop.
bool has_base(const DivergentPhi& phi, Arrival arrival, BlockId start) {
  return start != phi.block.id || arrival.block >= start;
}

}  // namespace

MaskMerger::MaskMerger(Editor& editor)
    : editor_(editor),
      inactive_(editor),
      class_(editor.program().lane_mask()),
      none_(Operand::constant(0, class_.bytes())),
      all_(Operand::constant(UINT64_MAX, class_.bytes())) {}

void MaskMerger::lower(const DivergentPhi& phi) {
  if (lower_to_condition(phi)) return;
  const Definition result = phi.instruction.definition();
  const BlockId start = is_loop_header(phi.block) ? phi.block.id : phi.scope;
  const Operand base = choose_base(phi, start);
  const auto base_for = [&](Arrival arrival) {
    return has_base(phi, arrival, start) ? base : Operand::undefined(class_);
  };

  SsaBuilder& ssa = editor_.ssa();
  ssa.begin(class_, phi.scope, phi.instruction.line());
  if (start) ssa.define(start, base);
  const Operand not_yet_known(reg::null, class_);
  for (const Arrival arrival : phi.arrivals)
    if (!is_same(arrival.value, base_for(arrival))) ssa.define(arrival.block, not_yet_known);
  ssa.value_at_start(phi.block.id, result);

  for (const Arrival arrival : phi.arrivals) {
    if (is_same(arrival.value, base_for(arrival))) continue;
    const Operand collected = arrival.block == start ? base : ssa.value_at_start(arrival.block);
    if (collected.has_reg()) {
      editor_.diagnostics().error(phi.instruction.location(), "{} must follow the blocks that the wave runs before it",
                                  spell(editor_.program().blocks[arrival.block]));
      return;
    }
    ssa.define(arrival.block, insert_lanes(collected, arrival, base_for(arrival), phi.instruction.line()));
  }

  const Operand merged = ssa.value_at_start(phi.block.id);
  editor_.replace(phi.block.id, phi.instruction, merged);
  hoist_constant(editor_.finish_variable(), base, start);
  if (start != phi.block.id && merged.is_temp()) inactive_.record_agreement(merged.temp(), base, phi.block.id);
}

/// A phi that only tells which arm of an if a lane took is the if's condition.
bool MaskMerger::lower_to_condition(const DivergentPhi& phi) {
  if (phi.arrivals.size() != 2) return false;
  const Operand condition = inactive_.lanes_from_first(phi.block);
  if (condition.is_undefined()) return false;
  const Operand first = editor_.resolve_constant(phi.instruction.operand(0));
  const Operand second = editor_.resolve_constant(phi.instruction.operand(1));
  if (is_same(first, all_) && is_same(second, none_))
    editor_.replace(phi.block.id, phi.instruction, condition);
  else if (is_same(first, none_) && is_same(second, all_))
    editor_.replace(phi.block.id, phi.instruction, opcode_for(Logic::Not), condition);
  else
    return false;
  return true;
}

Operand MaskMerger::choose_base(const DivergentPhi& phi, BlockId start) {
  Operand best = Operand::undefined(class_);
  // A predecessor with a branch inserts lanes that then go elsewhere, and may come again.
  const auto spoils_base = [&](Arrival arrival) {
    return arrival.block == start || editor_.program().blocks[arrival.block].logical_succs.size() > 1;
  };
  if (!start || std::ranges::any_of(phi.arrivals, spoils_base)) return best;

  unsigned lowest = cost_of(phi, best);
  const auto consider = [&](Operand base) {
    const unsigned cost = cost_of(phi, base);
    // At the same cost, a base that is there already saves the phis that would carry it from its predecessor.
    if (cost < lowest || (cost == lowest && base.is_temp())) best = base;
    lowest = std::min(lowest, cost);
  };
  consider(none_);
  consider(all_);
  size_t candidates = 0;
  for (const Arrival arrival : phi.arrivals)
    if (arrival.value.is_temp() && editor_.is_available(arrival.value, start) && candidates++ < max_candidates)
      consider(arrival.value);
  return best;
}

/// An estimate of the instructions that the wave executes, which follows `insert_lanes`.
unsigned MaskMerger::cost_of(const DivergentPhi& phi, Operand base) {
  const BlockId start = is_loop_header(phi.block) ? phi.block.id : phi.scope;
  const auto inserts = [&](Arrival arrival) { return has_base(phi, arrival, start) && !is_same(arrival.value, base); };
  const auto is_repeated = [&](Arrival arrival) { return editor_.is_in_loop_without(arrival.block, phi.block.id); };
  const auto leaves_lanes_waiting = [&](Arrival arrival) {
    const BlockList& next = editor_.program().blocks[arrival.block].linear_succs;
    return inserts(arrival) && (next.size() != 1 || next[0] != phi.block.id);
  };

  bool is_first =
      std::ranges::none_of(phi.arrivals, [&](Arrival each) { return is_repeated(each) && leaves_lanes_waiting(each); });
  unsigned total = base.is_constant() ? 1 : 0;
  for (const Arrival arrival : phi.arrivals) {
    if (!inserts(arrival)) continue;
    unsigned cost = 0;
    if (arrival.value.is_constant())
      cost = 1;
    else if (is_first && (base.is_undefined() || inactive_.agree(arrival.value, base, arrival.block)))
      cost = 0;
    else if (is_same(base, all_))
      cost = is_first ? 1 : 2;
    else
      cost = (is_same(base, none_) ? (is_first ? 1 : 2) : 3) -
             (inactive_.agree(arrival.value, none_, arrival.block) ? 1 : 0);
    if (cost != 0 && is_empty_arm(editor_.program().blocks[arrival.block])) cost += arm_cost;
    total += is_repeated(arrival) ? loop_weight * cost : cost;
    is_first = is_first && !leaves_lanes_waiting(arrival);
  }
  return total;
}

/// Returns `collected` with the bits of the active lanes, which equal those of `base`, replaced by the arrival's.
Operand MaskMerger::insert_lanes(Operand collected, Arrival arrival, Operand base, uint32_t line) {
  const Operand value = arrival.value;
  const Operand exec(reg::exec, class_);
  const auto emit = [&](Logic logic, Operand a, Operand b) {
    return editor_.append(arrival.block, opcode_for(logic), class_, {a, b}, line);
  };
  const auto active_bits = [&] {
    return inactive_.agree(value, none_, arrival.block) ? value : emit(Logic::And, value, exec);
  };

  if (collected.is_undefined() || inactive_.agree(value, collected, arrival.block)) return value;
  if (is_same(collected, none_))
    return is_same(value, all_) ? editor_.append(arrival.block, Opcode::p_parallelcopy, class_, {exec}, line)
                                : active_bits();
  if (is_same(value, none_)) return emit(Logic::AndNot, collected, exec);
  if (is_same(value, all_)) return emit(Logic::Or, collected, exec);
  if (is_same(collected, all_)) return emit(Logic::OrNot, value, exec);
  if (is_same(base, all_)) return emit(Logic::And, collected, emit(Logic::OrNot, value, exec));
  const Operand kept = is_same(base, none_) ? collected : emit(Logic::AndNot, collected, exec);
  return emit(Logic::Or, kept, active_bits());
}

/// A constant operand of a phi is a copy on its edge, and a copy on the edge that skips an arm costs a branch around
/// it. One copy before the arms costs none.
void MaskMerger::hoist_constant(std::span<const SsaBuilder::NewPhi> phis, Operand base, BlockId start) {
  if (!base.is_constant()) return;
  Operand copy;
  for (const auto [block, phi] : phis) {
    const BlockList& preds = editor_.program().blocks[block].linear_preds;
    for (size_t i = 0; i < phi->operands().size(); ++i) {
      if (!is_same(phi->operand(i), base) || preds[i] == start || !editor_.dominators().dominates(start, preds[i]))
        continue;
      if (!copy.is_temp()) copy = editor_.append(start, Opcode::p_parallelcopy, class_, {base}, phi->line());
      phi->operand(i) = copy;
    }
  }
}

Opcode MaskMerger::opcode_for(Logic logic) const {
  using enum Opcode;
  static constexpr Opcode wave32[] = {s_and_b32, s_andn2_b32, s_or_b32, s_orn2_b32, s_not_b32};
  static constexpr Opcode wave64[] = {s_and_b64, s_andn2_b64, s_or_b64, s_orn2_b64, s_not_b64};
  return (class_ == rc::s2 ? wave64 : wave32)[static_cast<size_t>(logic)];
}

}  // namespace aco::phis
