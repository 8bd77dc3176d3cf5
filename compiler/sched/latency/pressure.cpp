#include "compiler/sched/latency/pressure.h"

#include "compiler/analysis/liveness.h"
#include "compiler/ir/constraints.h"

namespace aco::sched {
namespace {

int16_t highest(std::span<const int16_t> demands) {
  int16_t most = 0;
  for (const int16_t demand : demands)
    most = std::max(most, demand);
  return most;
}

void raise(std::span<int16_t> demands, int32_t change) {
  if (change == 0) return;
  for (int16_t& demand : demands)
    demand = static_cast<int16_t>(demand + change);
}

}  // namespace

void Pressure::start(std::span<Instruction* const> instructions, std::span<const RegisterDemand> demands,
                     RegisterDemand budget) {
  instructions_ = instructions;
  budget_ = budget;
  sgprs_.resize(demands.size());
  vgprs_.resize(demands.size());
  for (size_t i = 0; i < demands.size(); ++i) {
    sgprs_[i] = static_cast<int16_t>(demands[i].sgprs);
    vgprs_[i] = static_cast<int16_t>(demands[i].vgprs);
    // The last read in the stretch tells whether the value dies in it.
    for (const Operand operand : instructions[i]->operands()) {
      if (!operand.is_temp()) continue;
      Value& value = values_[operand.temp()];
      value.dies_here = operand.has(OperandFlag::Kill) || (value.dies_here && value.reads_left != 0);
      ++value.reads_left;
    }
  }
  const DemandEffect first = effect_of(*instructions[0]);
  live_ = demands[0] - first.excess - first.change;
}

Pressure::Effect Pressure::effect_now(const Instruction& instruction) const {
  Effect effect;
  for (const Definition result : instruction.definitions()) {
    if (result.is_temp() && !result.has(DefinitionFlag::Kill))
      effect.born += demand_of(result.reg_class());
    else if (result.reg() != reg::scc)
      effect.unused += demand_of(result.reg_class());
  }
  const auto operands = instruction.operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    const Operand operand = operands[i];
    if (!operand.is_temp()) continue;
    const Value& value = values_[operand.temp()];
    // Of several reads in one instruction, the first counts them all.
    const auto is_same = [&](Operand other) { return other.temp() == operand.temp(); };
    const bool dies = value.dies_here && value.reads_left == std::ranges::count_if(operands, is_same);
    if (dies && std::ranges::none_of(operands.first(i), is_same)) effect.killed += demand_of(operand.reg_class());
    // It would have taken over the operand's registers.
    if (!dies && operand.has(OperandFlag::Kill))
      effect.needs_copy |= instruction.is_pseudo() || i == tied_operand(instruction);
  }
  return effect;
}

bool Pressure::fits(size_t front, size_t index, RegisterDemand change) const {
  return (change.sgprs <= 0 ||
          highest(std::span(sgprs_).subspan(front, index - front)) + change.sgprs <= budget_.sgprs) &&
         (change.vgprs <= 0 ||
          highest(std::span(vgprs_).subspan(front, index - front)) + change.vgprs <= budget_.vgprs);
}

bool Pressure::allows(size_t front, size_t index) const {
  const Instruction& instruction = *instructions_[index];
  const Effect effect = effect_now(instruction);
  if (effect.needs_copy || !fits(front, index, effect.born - effect.killed)) return false;
  // While it runs, in the worst case, its results stand beside all its operands.
  if (!(live_ + effect.born + effect.unused).exceeds(budget_) &&
      std::ranges::none_of(instruction.operands(), &Operand::has_reg))
    return true;
  const DemandEffect marked = effect_of(instruction);
  RegisterDemand peak = live_ + marked.change + marked.excess;
  peak.raise_to(live_ + effect.born - effect.killed + marked.excess);
  return !peak.exceeds(budget_);
}

bool Pressure::has_room_for_results(size_t front, size_t index) const {
  const Effect effect = effect_now(*instructions_[index]);
  return fits(front, index, effect.born - effect.killed);
}

void Pressure::issue(size_t front, size_t index) {
  const Instruction& instruction = *instructions_[index];
  const Effect effect = effect_now(instruction);
  const RegisterDemand change = effect.born - effect.killed;
  live_ += change;
  raise(std::span(sgprs_).subspan(front, index - front), change.sgprs);
  raise(std::span(vgprs_).subspan(front, index - front), change.vgprs);
  // It no longer stands in the way.
  sgprs_[index] = vgprs_[index] = INT16_MIN / 2;
  for (const Operand operand : instruction.operands())
    if (operand.is_temp()) --values_[operand.temp()].reads_left;
}

}  // namespace aco::sched
