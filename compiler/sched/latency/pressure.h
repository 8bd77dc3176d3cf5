#pragma once

#include <span>

#include "compiler/analysis/demand.h"
#include "compiler/ir/program.h"

namespace aco::sched {

/// Follows the register demand of a stretch of instructions while some are issued ahead of their turn. It keeps a bound
/// for each that is left, on the terms that the rest go in their old order, so there is always a way to finish.
class Pressure {
public:
  Pressure(const Program& program, size_t most_instructions, Arena& scratch)
      : values_(scratch, program.temp_count()), steps_(scratch) {
    steps_.reserve(most_instructions);
  }

  /// The instructions have the marks of `Liveness`. They must keep their places until one is issued early.
  void start(std::span<Instruction* const> instructions, std::span<const RegisterDemand> demands,
             RegisterDemand budget) {
    instructions_ = instructions;
    demands_ = demands;
    budget_ = budget;
    is_tracking_ = has_met_budget_ = false;
  }

  /// Issues the instruction at `index` before those from `front` on, if the budget and `is_allowed()` let it.
  template <typename Predicate>
  bool try_to_issue(size_t front, size_t index, Predicate is_allowed) {
    if (!is_tracking_) track_from(front);
    const RegisterDemand change = take_operands(index);
    if (needs_copy(index) || !fits(front, index, change) || !can_run(index, change) || !is_allowed()) {
      return_operands(index);
      return false;
    }
    live_ += change;
    step(index).demand = change;
    step(index).is_early = true;
    early_change_ += change;
    early_growth_ += growth_of(change);
    return true;
  }
  /// Whether its results alone would fit, for a quick answer about a load whose operands are yet to be made.
  bool has_room_for_results(size_t front, size_t index);
  void issue_front(size_t front) {
    if (is_tracking_) live_ += take_operands(front);
  }
  /// The front passes an instruction that went early.
  void pass(size_t index) {
    early_change_ -= step(index).demand;
    early_growth_ -= growth_of(step(index).demand);
  }
  /// Whether a larger budget could have changed an answer.
  bool has_met_budget() const { return has_met_budget_; }

private:
  struct Value {
    uint32_t reads_left = 0;
    /// What its last read frees: nothing if it outlives the stretch.
    uint8_t sgprs = 0;
    uint8_t vgprs = 0;
  };
  struct Step {
    const Instruction* instruction;
    /// Its demand in the old order, or if it went early, its change to that of those which it passed.
    RegisterDemand demand;
    RegisterDemand born;
    bool is_early;
  };

  /// Until the first question, all goes in order and nothing needs to be known.
  void track_from(size_t front);
  Step& step(size_t index) { return steps_[index - first_]; }
  static RegisterDemand growth_of(RegisterDemand change) {
    change.raise_to({});
    return change;
  }
  /// Counts its reads as done, and returns its change to what is live.
  RegisterDemand take_operands(size_t index) {
    RegisterDemand change = step(index).born;
    for (const Operand& operand : step(index).instruction->operands()) {
      if (!operand.is_temp()) continue;
      Value& value = values_[operand.temp()];
      if (--value.reads_left == 0) change -= {value.sgprs, value.vgprs};
    }
    return change;
  }
  void return_operands(size_t index);
  bool needs_copy(size_t index);
  bool fits(size_t front, size_t index, RegisterDemand change);
  bool can_run(size_t index, RegisterDemand change);

  std::span<Instruction* const> instructions_;
  std::span<const RegisterDemand> demands_;
  RegisterDemand budget_;
  bool is_tracking_ = false;
  IdTable<TempId, Value> values_;
  ArenaVector<Step> steps_;
  size_t first_ = 0;  // The index of the first step.
  RegisterDemand live_;
  RegisterDemand old_peak_;
  // The sums of the changes of those beyond the front that went early, and of the positive ones.
  RegisterDemand early_change_;
  RegisterDemand early_growth_;
  bool has_met_budget_ = false;
};

}  // namespace aco::sched
