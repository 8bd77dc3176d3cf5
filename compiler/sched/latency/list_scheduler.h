#pragma once

#include "compiler/sched/latency/graph.h"
#include "compiler/sched/latency/pressure.h"
#include "compiler/support/pass_context.h"

namespace aco::sched {

/// Reorders one stretch between fences after another.
class ListScheduler {
public:
  ListScheduler(const Program& program, PassContext& context);

  struct Outcome {
    uint32_t cycles = 0;
    /// More registers would have let a vector load start earlier.
    bool was_cramped = false;
  };
  Outcome schedule(std::span<Instruction*> instructions, std::span<const RegisterDemand> demands,
                   RegisterDemand budget);

private:
  using Time = uint32_t;
  static constexpr Time never = UINT32_MAX;

  struct State {
    /// Once it is issued, when its results are there. Before, when memory would let it start.
    Time time = 0;
    uint32_t visit = 0;
    bool is_issued = false;
  };

  Time arrival_of(uint32_t producer) const;
  Time ready_time(uint32_t index) const;
  void issue(uint32_t index);
  bool try_to_hoist(uint32_t index);

  void survey_loads();
  bool hoist_loads();
  bool hoist_operands(uint32_t load);
  void fill_until(Time deadline);

  PassContext& context_;
  const Target& target_;
  Graph graph_;
  Pressure pressure_;
  ArenaVector<State> states_;
  InstructionList order_;
  ArenaVector<uint32_t> all_loads_;
  ArenaVector<uint32_t> loads_;  // Those in reach that could start before long, in order.
  ArenaVector<uint32_t> slice_;
  ArenaVector<uint32_t> clause_;
  uint32_t front_ = 0;  // The first that is not issued.
  uint32_t visit_ = 0;
  bool was_cramped_ = false;
  Time now_ = 0;
  Time next_load_time_ = never;
  uint32_t next_survey_ = 0;  // Of `front_`.
  // Scalar loads return in any order, so a wait for one is a wait for all.
  Time scalar_loads_done_ = 0;
  Time scalar_loads_awaited_ = 0;
};

}  // namespace aco::sched
