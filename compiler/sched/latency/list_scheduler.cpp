// Follows one wave through the instructions, with a clock. The old order is the default, and there are two reasons to
// depart from it: a load starts as soon as its operands can be had, and an instruction that would wait lets later ones
// go first.
#include "compiler/sched/latency/list_scheduler.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "compiler/analysis/clause.h"

namespace aco::sched {
namespace {

/// How many instructions a load may overtake, by its queue.
constexpr uint32_t load_reach[] = {0, 192, 32, 192};
constexpr uint32_t longest_reach = std::ranges::max(load_reach);
/// How far to look for work while memory is awaited, and while an ALU result is.
constexpr uint32_t memory_stall_reach = 96;
constexpr uint32_t alu_stall_reach = 24;
/// After so many instructions in order, loads that were out of reach or of room get another look.
constexpr uint32_t survey_interval = 8;
constexpr size_t longest_clause = 16;
/// A clause does not wait longer than this many instructions for its next member's address.
constexpr size_t most_clause_preparation = 8;

}  // namespace

ListScheduler::ListScheduler(const Program& program, size_t longest_stretch, PassContext& context)
    : context_(context),
      graph_(program, longest_stretch, context.scratch),
      pressure_(program, longest_stretch, context.scratch),
      states_(context.scratch),
      fillers_(context.scratch.make_array<uint64_t>(longest_stretch / 64 + 1)),
      all_loads_(context.scratch),
      loads_(context.scratch),
      slice_(context.scratch),
      clause_(context.scratch) {
  states_.reserve(longest_stretch);
  all_loads_.reserve(longest_stretch);
  loads_.reserve(longest_reach);
  slice_.reserve(longest_reach);
  clause_.reserve(longest_clause);
}

ListScheduler::Outcome ListScheduler::schedule(std::span<Instruction*> instructions,
                                               std::span<const RegisterDemand> demands, RegisterDemand budget) {
  graph_.build(instructions);
  pressure_.start(instructions, demands, budget);
  start(instructions);

  while (front_ < order_.size()) {
    if (front_ >= next_survey_) survey_loads();
    if (next_load_time_ <= now_ && hoist_loads()) continue;
    const Time ready = time_of(states_[front_].arrival);
    if (ready > now_) {
      const Time deadline = std::min(ready, next_load_time_);
      fill_until(deadline);
      now_ = std::max(now_, deadline);
      if (next_load_time_ <= now_ && hoist_loads()) continue;
      if (deadline < ready) continue;
    }
    issue_front();
  }
  return {now_, was_cramped_, pressure_.has_met_budget()};
}

void ListScheduler::start(std::span<Instruction*> instructions) {
  order_ = instructions;
  was_cramped_ = false;
  first_open_load_ = 0;
  issued_ = front_ = next_survey_ = 0;
  now_ = scalar_loads_done_ = scalar_loads_awaited_ = 0;
  states_.clear();
  all_loads_.clear();
  for (uint32_t index = 0; index < instructions.size(); ++index) {
    const Graph::Node& node = graph_[index];
    states_.emplace_back().open_edges = node.edges_in;
    if (node.edges_in == 0) release(index);
    if (node.queue != Queue::None) all_loads_.push_back(index);
  }
}

inline ListScheduler::Time ListScheduler::time_of(Arrival arrival) const {
  return std::max(arrival.others,
                  arrival.scalar_loads > scalar_loads_awaited_ ? scalar_loads_done_ : arrival.scalar_loads);
}

inline void ListScheduler::release(uint32_t index) {
  if (graph_[index].queue == Queue::None) fillers_[index / 64] |= uint64_t{1} << (index % 64);
}

[[gnu::always_inline]] inline void ListScheduler::issue(uint32_t index) {
  const Graph::Node& node = graph_[index];
  State& state = states_[index];
  assert(state.open_edges == 0);
  if (state.arrival.scalar_loads > scalar_loads_awaited_) {
    scalar_loads_awaited_ = scalar_loads_done_;
    now_ = std::max(now_, scalar_loads_done_);
  }
  const Time start = std::max({now_, state.arrival.others, state.arrival.scalar_loads});
  now_ = start + node.issue;
  Arrival results{start + node.latency, 0};
  if (node.queue != Queue::None) next_survey_ = 0;
  if (node.queue == Queue::Scalar) {
    std::swap(results.others, results.scalar_loads);
    scalar_loads_done_ = std::max(scalar_loads_done_, results.scalar_loads);
  }
  state.arrival = results;
  state.is_issued = true;
  fillers_[index / 64] &= ~(uint64_t{1} << (index % 64));
  order_[issued_++] = node.instruction;

  graph_.for_each_edge_from(index, [&](const Graph::Edge& edge) {
    State& successor = states_[edge.to];
    if (edge.carries_value) successor.arrival.include(results);
    if (--successor.open_edges == 0) release(edge.to);
  });
}

void ListScheduler::issue_front() {
  pressure_.issue_front(front_);
  issue(front_);
  for (++front_; front_ < order_.size() && states_[front_].is_issued; ++front_)
    pressure_.pass(front_);
}

bool ListScheduler::try_to_hoist(uint32_t index) {
  if (index == front_) {
    issue_front();
    return true;
  }
  const auto is_allowed = [&] { return context_.allow_rewrite("move-up", graph_[index].instruction->location()); };
  if (!pressure_.try_to_issue(front_, index, is_allowed)) return false;
  issue(index);
  return true;
}

/// Returns whether the instruction's inputs are issued. The recursion stays within the reach of loads.
bool ListScheduler::trace_inputs(uint32_t index) {
  State& state = states_[index];
  if (state.inputs == Inputs::Issued) return true;
  if (state.inputs == Inputs::Blocked && !states_[state.blocker].is_issued) return false;
  state.inputs = Inputs::Blocked;
  for (const Graph::Edge& edge : graph_.edges_to(index)) {
    const State& earlier = states_[edge.from];
    const bool is_input = edge.carries_value && graph_[edge.from].queue != Queue::None;
    if (earlier.is_issued) {
      if (is_input) state.memory.include(earlier.arrival);
    } else if (is_input || !trace_inputs(edge.from)) {
      state.blocker = is_input ? edge.from : earlier.blocker;
      return false;
    } else {
      state.memory.include(earlier.memory);
    }
  }
  state.inputs = Inputs::Issued;
  return true;
}

/// Finds when each load in reach could start, if what it needs were done at once.
void ListScheduler::survey_loads() {
  loads_.clear();
  next_load_time_ = never;
  next_survey_ = front_ + survey_interval;
  while (first_open_load_ < all_loads_.size() && states_[all_loads_[first_open_load_]].is_issued)
    ++first_open_load_;
  for (const uint32_t load : std::span(all_loads_).subspan(first_open_load_)) {
    if (load >= front_ + longest_reach) return;
    if (states_[load].is_issued || load - front_ >= load_reach[static_cast<unsigned>(graph_[load].queue)] ||
        !trace_inputs(load))
      continue;
    loads_.push_back({load, time_of(states_[load].memory)});
    next_load_time_ = std::min(next_load_time_, loads_.back().time);
  }
}

/// Issues what the load needs, if that is not too much, and returns whether it is then ready.
bool ListScheduler::hoist_operands(uint32_t load) {
  if (states_[load].open_edges == 0) return true;
  slice_.assign(1, load);
  ++visit_;
  for (size_t next = 0; next < slice_.size(); ++next) {
    for (const Graph::Edge& edge : graph_.edges_to(slice_[next])) {
      State& state = states_[edge.from];
      if (state.is_issued) continue;
      // The clause is issued after the slice, so only the load itself may follow one of its members.
      if (std::ranges::find(clause_, edge.from) != clause_.end()) {
        if (next != 0) return false;
      } else if (std::exchange(state.visit, visit_) != visit_) {
        slice_.push_back(edge.from);
      }
    }
    if (!clause_.empty() && slice_.size() > most_clause_preparation + 1) return false;
  }
  std::ranges::sort(slice_);
  slice_.pop_back();
  return std::ranges::all_of(slice_, [&](uint32_t index) { return try_to_hoist(index); });
}

/// Starts the first load that is due, with those that form a clause with it. Returns whether anything was issued.
bool ListScheduler::hoist_loads() {
  const uint32_t issued = issued_;
  const Time due = now_;
  clause_.clear();
  Flags<Queue> is_full;
  next_load_time_ = never;
  for (const auto [load, time] : loads_) {
    const Graph::Node& node = graph_[load];
    if (states_[load].is_issued || is_full.has(node.queue)) continue;
    if (time > due) {
      next_load_time_ = std::min(next_load_time_, time);
      continue;
    }
    if (!clause_.empty() && !benefits_from_clause(*graph_[clause_[0]].instruction, *node.instruction)) continue;
    // A later load would take the registers that this one is waiting for.
    const bool has_room = load == front_ || pressure_.has_room_for_results(front_, load);
    was_cramped_ |= !has_room && node.queue == Queue::Vector;
    if (has_room && hoist_operands(load))
      clause_.push_back(load);
    else
      is_full.set(node.queue);
    if (clause_.size() == longest_clause) break;
  }
  for (const uint32_t load : clause_)
    if (!try_to_hoist(load)) break;
  return issued_ != issued;
}

/// `end` or more if there is none before that.
inline uint32_t ListScheduler::next_filler(uint32_t from, uint32_t end) const {
  for (; from < end; from = from / 64 * 64 + 64)
    if (const uint64_t rest = fillers_[from / 64] >> (from % 64)) return from + std::countr_zero(rest);
  return from;
}

void ListScheduler::fill_until(Time deadline) {
  constexpr Time longest_alu_stall = 12;
  const uint32_t reach = deadline - now_ > longest_alu_stall ? memory_stall_reach : alu_stall_reach;
  const uint32_t end = std::min(static_cast<uint32_t>(order_.size()), front_ + reach);
  // An instruction that waits only for the ALU is still worth more than idling.
  const Time patience = reach == memory_stall_reach ? longest_alu_stall : 0;
  for (uint32_t index = front_; now_ < deadline && (index = next_filler(index + 1, end)) < end;) {
    const Time ready = time_of(states_[index].arrival);
    if (ready <= now_ + patience && ready < deadline) try_to_hoist(index);
  }
}

}  // namespace aco::sched
