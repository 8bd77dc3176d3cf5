#pragma once

#include "compiler/sched/latency/graph.h"
#include "compiler/sched/latency/pressure.h"
#include "compiler/support/pass_context.h"

namespace aco::sched {

/// Reorders one stretch between fences after another.
class ListScheduler {
public:
  ListScheduler(const Program& program, size_t longest_stretch, PassContext& context);

  struct Outcome {
    uint32_t cycles = 0;
    /// More registers would have let a vector load start earlier.
    bool was_cramped = false;
    /// Otherwise more registers would change nothing.
    bool has_met_budget = false;
  };
  Outcome schedule(std::span<Instruction*> instructions, std::span<const RegisterDemand> demands,
                   RegisterDemand budget);

private:
  using Time = uint32_t;
  static constexpr Time never = UINT32_MAX;

  /// When some values are there. Those of scalar loads count apart, since a wait for one is a wait for all.
  struct Arrival {
    Time others = 0;
    Time scalar_loads = 0;

    void include(Arrival other) {
      others = std::max(others, other.others);
      scalar_loads = std::max(scalar_loads, other.scalar_loads);
    }
  };
  /// What is known of the loads whose values an instruction needs, directly or not.
  enum class Inputs : uint8_t { Unknown, Blocked, Issued };

  struct State {
    /// Of its operands, as far as their producers are issued. Once it is issued itself, of its results.
    Arrival arrival;
    /// Of its inputs, once they are issued.
    Arrival memory;
    /// An input that was not issued when they were last found blocked.
    uint32_t blocker = 0;
    /// From instructions that are not issued.
    uint32_t open_edges = 0;
    uint32_t visit = 0;
    Inputs inputs = Inputs::Unknown;
    bool is_issued = false;
  };
  struct Candidate {
    uint32_t index;
    /// When memory would let it start.
    Time time;
  };

  void start(std::span<Instruction*> instructions);
  Time time_of(Arrival arrival) const;
  void release(uint32_t index);
  void issue(uint32_t index);
  void issue_front();
  bool try_to_hoist(uint32_t index);

  bool trace_inputs(uint32_t index);
  void survey_loads();
  bool hoist_loads();
  bool hoist_operands(uint32_t load);
  uint32_t next_filler(uint32_t from, uint32_t end) const;
  void fill_until(Time deadline);

  PassContext& context_;
  Graph graph_;
  Pressure pressure_;
  ArenaVector<State> states_;
  std::span<Instruction*> order_;
  uint32_t issued_ = 0;
  /// A bit for each instruction that is no load, is not issued, and follows only issued ones.
  std::span<uint64_t> fillers_;
  ArenaVector<uint32_t> all_loads_;
  size_t first_open_load_ = 0;
  ArenaVector<Candidate> loads_;  // Those in reach that could start before long, in order.
  ArenaVector<uint32_t> slice_;
  ArenaVector<uint32_t> clause_;
  uint32_t front_ = 0;  // The first that is not issued.
  uint32_t visit_ = 0;
  bool was_cramped_ = false;
  Time now_ = 0;
  Time next_load_time_ = never;
  uint32_t next_survey_ = 0;  // Of `front_`.
  Time scalar_loads_done_ = 0;
  Time scalar_loads_awaited_ = 0;
};

}  // namespace aco::sched
