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

class Scheduler {
public:
  Scheduler(Program& program, const Liveness& liveness, const RegisterBudget& limits, PassContext& context)
      : program_(program),
        liveness_(liveness),
        limits_(limits),
        scratch_(context.scratch),
        list_scheduler_(program, context),
        depths_(loop_depths(program, scratch_)) {}

  /// A SIMD finishes a wave every so many cycles divided by the waves that it holds. Registers are worth their waves
  /// for as long as that falls.
  void run() {
    const std::span<Instruction* const> original = save_order();
    unsigned waves = limits_.waves_for(liveness_.max_demand());
    Estimate best = schedule(waves);
    for (unsigned tries = 0; best.was_cramped && tries < most_tries; ++tries) {
      const unsigned fewer = next_step_down(waves);
      if (fewer == 0) return;
      const std::span<Instruction* const> best_order = save_order();
      restore_order(original);
      const Estimate estimate = schedule(fewer);
      if (estimate.cycles / fewer >= best.cycles / waves) return restore_order(best_order);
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

  /// The most waves that allow more VGPRs, or 0.
  unsigned next_step_down(unsigned waves) const {
    for (unsigned fewer = waves; fewer-- > 1;)
      if (limits_.allowance(fewer).vgprs > limits_.allowance(waves).vgprs)
        return limits_.waves_for(limits_.allowance(fewer));
    return 0;
  }

  Estimate schedule(unsigned waves) {
    // With no register to spare, the allocator would need copies to fit vectors in.
    constexpr RegisterDemand slack{4, 2};
    RegisterDemand budget = limits_.allowance(waves) - slack;
    budget.raise_to(liveness_.max_demand());

    Estimate estimate;
    for (Block& block : program_.blocks) {
      const std::span<Instruction*> all = block.instructions;
      for (size_t first = 0, end = 0; first < all.size(); first = end + 1) {
        for (end = first; end < all.size() && !sched::is_fence(*all[end]);)
          ++end;
        if (end - first < 2) continue;
        const auto outcome = list_scheduler_.schedule(all.subspan(first, end - first),
                                                      liveness_.demands(block.id).subspan(first, end - first), budget);
        estimate.cycles += frequency_of(block, depths_[block.id]) * outcome.cycles;
        estimate.was_cramped |= outcome.was_cramped;
      }
    }
    return estimate;
  }

  std::span<Instruction* const> save_order() {
    size_t count = 0;
    for (const Block& block : program_.blocks)
      count += block.instructions.size();
    const std::span<Instruction*> order = scratch_.make_array<Instruction*>(count);
    auto next = order.begin();
    for (const Block& block : program_.blocks)
      next = std::ranges::copy(block.instructions, next).out;
    return order;
  }

  void restore_order(std::span<Instruction* const> order) {
    for (Block& block : program_.blocks) {
      std::ranges::copy(order.first(block.instructions.size()), block.instructions.begin());
      order = order.subspan(block.instructions.size());
    }
  }

  Program& program_;
  const Liveness& liveness_;
  const RegisterBudget& limits_;
  Arena& scratch_;
  sched::ListScheduler list_scheduler_;
  IdTable<BlockId, uint32_t> depths_;
};

}  // namespace

void schedule_for_latency(Program& program, PassContext& context) {
  const Liveness liveness(program, context.scratch);
  const RegisterBudget limits(program);
  if (!liveness.max_demand().exceeds(limits.limit())) Scheduler(program, liveness, limits, context).run();
  forget_kills(program);
}

}  // namespace aco
