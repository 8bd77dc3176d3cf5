// Reorders instructions within blocks, so that a wave waits less for memory and for its ALU, and loads form clauses.
//
// It needs and leaves SSA with exec masks and no registers. It is a list scheduler (Gibbons and Muchnick) that never
// lets the register demand pass a budget. The parts are in latency/.
#include "compiler/sched/scheduler.h"

#include "compiler/analysis/cycles.h"
#include "compiler/analysis/liveness.h"
#include "compiler/analysis/loops.h"
#include "compiler/analysis/register_budget.h"
#include "compiler/sched/latency/list_scheduler.h"

namespace aco {
namespace {

size_t longest_block(const Program& program) {
  size_t longest = 0;
  for (const Block& block : program.blocks)
    longest = std::max(longest, block.instructions.size());
  return longest;
}

class Scheduler {
public:
  Scheduler(Program& program, const Liveness& liveness, const RegisterBudget& limits, PassContext& context)
      : program_(program),
        liveness_(liveness),
        limits_(limits),
        scratch_(context.scratch),
        list_scheduler_(program, longest_block(program), context),
        tight_(scratch_),
        order_(scratch_) {}

  /// A SIMD finishes a wave every so many cycles divided by the waves that it holds. Registers are worth their waves
  /// for as long as that falls.
  void run() {
    unsigned waves = limits_.waves_for(liveness_.max_demand());
    Estimate best = schedule_all(budget_for(waves));
    for (unsigned tries = 0; best.was_cramped && tries < most_tries; ++tries) {
      const unsigned fewer = next_step_down(waves);
      if (fewer == 0) return;
      const Estimate estimate = schedule_again(budget_for(fewer), best.cycles);
      if (estimate.cycles / fewer >= best.cycles / waves) return;
      for (const Stretch& stretch : tight_)
        std::ranges::copy(stretch.trial, stretch.instructions.begin());
      erase_if(tight_, [](const Stretch& stretch) { return !stretch.outcome.has_met_budget; });
      best = estimate;
      waves = fewer;
    }
  }

private:
  static constexpr unsigned most_tries = 3;

  struct Estimate {
    double cycles = 0;
    bool was_cramped = false;
  };

  /// Instructions between two fences.
  struct Stretch {
    std::span<Instruction*> instructions;
    std::span<Instruction* const> original;
    std::span<Instruction*> trial;
    /// In the original order.
    std::span<const RegisterDemand> demands;
    double frequency;
    sched::ListScheduler::Outcome outcome;
  };

  /// The most waves that allow more VGPRs, or 0.
  unsigned next_step_down(unsigned waves) const {
    for (unsigned fewer = waves; fewer-- > 1;)
      if (limits_.allowance(fewer).vgprs > limits_.allowance(waves).vgprs)
        return limits_.waves_for(limits_.allowance(fewer));
    return 0;
  }

  RegisterDemand budget_for(unsigned waves) const {
    // With no register to spare, the allocator would need copies to fit vectors in.
    constexpr RegisterDemand slack{4, 2};
    RegisterDemand budget = limits_.allowance(waves) - slack;
    budget.raise_to(liveness_.max_demand());
    return budget;
  }

  /// Without a load, there are only the waits of a pipelined ALU to fill. In a short stretch `sched-ilp` does as well.
  bool is_worth_it(std::span<Instruction* const> instructions) const {
    constexpr size_t long_stretch = 32;
    const auto is_load = [](const Instruction* each) { return each->is_memory() && !each->definitions().empty(); };
    return (instructions.size() >= long_stretch && program_.target.has(Feature::Wave32)) ||
           std::ranges::any_of(instructions, is_load);
  }

  static double plain_cycles(std::span<Instruction* const> instructions) {
    const auto has_result = [](const Instruction* each) { return !each->definitions().empty(); };
    return 4.0 * static_cast<double>(std::ranges::count_if(instructions, has_result));
  }

  Estimate schedule_all(RegisterDemand budget) {
    const IdTable<BlockId, uint32_t> depths = loop_depths(program_, scratch_);
    Estimate estimate;
    for (Block& block : program_.blocks) {
      const std::span<Instruction*> all = block.instructions;
      const double frequency = frequency_of(block, depths[block.id]);
      if (!is_worth_it(all)) {
        estimate.cycles += frequency * plain_cycles(all);
        continue;
      }
      for (size_t first = 0, end = 0; first + 1 < all.size(); first = end + 1) {
        for (end = first; end < all.size() && !sched::is_fence(*all[end]);)
          ++end;
        if (end - first < 2) continue;
        const auto instructions = all.subspan(first, end - first);
        if (!is_worth_it(instructions)) {
          estimate.cycles += frequency * plain_cycles(instructions);
          continue;
        }
        const auto demands = liveness_.demands(block.id).subspan(first, end - first);
        order_.assign(instructions.begin(), instructions.end());
        const auto outcome = list_scheduler_.schedule(instructions, demands, budget);
        estimate.cycles += frequency * outcome.cycles;
        estimate.was_cramped |= outcome.was_cramped;
        if (outcome.has_met_budget) tight_.push_back({instructions, copy_of(order_), {}, demands, frequency, outcome});
      }
    }
    return estimate;
  }

  /// Makes a trial order for each stretch that more registers can change. `cycles` is the last estimate.
  Estimate schedule_again(RegisterDemand budget, double cycles) {
    Estimate estimate{cycles};
    for (Stretch& stretch : tight_) {
      stretch.trial = copy_of(stretch.original);
      estimate.cycles -= stretch.frequency * stretch.outcome.cycles;
      stretch.outcome = list_scheduler_.schedule(stretch.trial, stretch.demands, budget);
      estimate.cycles += stretch.frequency * stretch.outcome.cycles;
      estimate.was_cramped |= stretch.outcome.was_cramped;
    }
    return estimate;
  }

  std::span<Instruction*> copy_of(std::span<Instruction* const> instructions) {
    const std::span<Instruction*> copy = scratch_.make_array<Instruction*>(instructions.size());
    std::ranges::copy(instructions, copy.begin());
    return copy;
  }

  Program& program_;
  const Liveness& liveness_;
  const RegisterBudget& limits_;
  Arena& scratch_;
  sched::ListScheduler list_scheduler_;
  /// The stretches that have met the budget.
  ArenaVector<Stretch> tight_;
  InstructionList order_;
};

}  // namespace

void schedule_for_latency(Program& program, PassContext& context) {
  const Liveness liveness(program, context.scratch);
  const RegisterBudget limits(program);
  if (!liveness.max_demand().exceeds(limits.limit())) Scheduler(program, liveness, limits, context).run();
  forget_kills(program);
}

}  // namespace aco
