#include "compiler/sched/latency/pressure.h"

#include "compiler/analysis/liveness.h"
#include "compiler/ir/constraints.h"

namespace aco::sched {
namespace {

bool is_born(const Definition& result) { return result.is_temp() && !result.has(DefinitionFlag::Kill); }

}  // namespace

void Pressure::track_from(size_t front) {
  is_tracking_ = true;
  first_ = front;
  steps_.clear();
  RegisterDemand peak;
  for (size_t i = front; i < demands_.size(); ++i) {
    const Instruction& instruction = *instructions_[i];
    for (const Operand& operand : instruction.operands()) {
      if (!operand.is_temp()) continue;
      Value& value = values_[operand.temp()];
      if (value.reads_left++ == 0) value.sgprs = value.vgprs = 0;
      if (!operand.has(OperandFlag::Kill)) continue;
      const RegisterDemand size = demand_of(operand.reg_class());
      value.sgprs = static_cast<uint8_t>(size.sgprs);
      value.vgprs = static_cast<uint8_t>(size.vgprs);
    }
    RegisterDemand born;
    for (const Definition& result : instruction.definitions())
      if (is_born(result)) born += demand_of(result.reg_class());
    steps_.push_back({&instruction, demands_[i], born, false});
    peak.raise_to(demands_[i]);
  }
  old_peak_ = peak;
  const DemandEffect first = effect_of(*instructions_[front]);
  live_ = demands_[front] - first.excess - first.change;
}

void Pressure::return_operands(size_t index) {
  for (const Operand& operand : step(index).instruction->operands())
    if (operand.is_temp()) ++values_[operand.temp()].reads_left;
}

/// Whether it would have taken over the registers of an operand that now outlives it.
bool Pressure::needs_copy(size_t index) {
  const Instruction& instruction = *step(index).instruction;
  const auto operands = instruction.operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = operands[i];
    if (operand.has(OperandFlag::Kill) && operand.is_temp() && values_[operand.temp()].reads_left != 0 &&
        (instruction.is_pseudo() || i == tied_operand(instruction)))
      return true;
  }
  return false;
}

/// Whether the instructions that it passes can bear the change.
bool Pressure::fits(size_t front, size_t index, RegisterDemand change) {
  const auto fits_on = [&](RegisterDemand peak) {
    return (change.sgprs <= 0 || peak.sgprs + change.sgprs <= budget_.sgprs) &&
           (change.vgprs <= 0 || peak.vgprs + change.vgprs <= budget_.vgprs);
  };
  if (fits_on(old_peak_ + early_growth_)) return true;
  RegisterDemand peak;
  RegisterDemand added = early_change_;
  for (const Step& passed : std::span(&step(front), index - front)) {
    if (passed.is_early)
      added -= passed.demand;
    else
      peak.raise_to(passed.demand + added);
  }
  has_met_budget_ |= !fits_on(peak);
  return fits_on(peak);
}

/// Whether there is room for it now, while it executes.
bool Pressure::can_run(size_t index, RegisterDemand change) {
  const Instruction& instruction = *step(index).instruction;
  // In the worst case, its results stand beside all its operands.
  RegisterDemand worst = live_ + step(index).born;
  for (const Definition& result : instruction.definitions())
    if (!is_born(result) && result.reg() != reg::scc) worst += demand_of(result.reg_class());
  if (!worst.exceeds(budget_) && std::ranges::none_of(instruction.operands(), &Operand::has_reg)) return true;

  const DemandEffect marked = effect_of(instruction);
  change.raise_to(marked.change);
  const bool has_room = !(live_ + change + marked.excess).exceeds(budget_);
  has_met_budget_ |= !has_room;
  return has_room;
}

bool Pressure::has_room_for_results(size_t front, size_t index) {
  if (!is_tracking_) track_from(front);
  const RegisterDemand change = take_operands(index);
  return_operands(index);
  return fits(front, index, change);
}

}  // namespace aco::sched
