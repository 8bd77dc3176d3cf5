// Follows one wave through the instructions, with a clock. The old order is the default, and there are two reasons to
// depart from it: a load starts as soon as its operands can be had, and an instruction that would wait lets later ones
// go first.
#include "compiler/sched/latency/list_scheduler.h"

#include <algorithm>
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

ListScheduler::ListScheduler(const Program& program, PassContext& context)
    : context_(context),
      target_(program.target),
      graph_(program, context.scratch),
      pressure_(program, context.scratch),
      states_(context.scratch),
      order_(context.scratch),
      all_loads_(context.scratch),
      loads_(context.scratch),
      slice_(context.scratch),
      clause_(context.scratch) {}

ListScheduler::Outcome ListScheduler::schedule(std::span<Instruction*> instructions,
                                               std::span<const RegisterDemand> demands, RegisterDemand budget) {
  const auto is_load = [](const Instruction* each) { return each->is_memory() && !each->definitions().empty(); };
  if (!target_.has(Feature::Wave32) && std::ranges::none_of(instructions, is_load))
    return {4 * static_cast<uint32_t>(instructions.size())};
  graph_.build(instructions);
  pressure_.start(instructions, demands, budget);
  was_cramped_ = false;
  states_.assign(instructions.size(), {});
  order_.clear();
  front_ = next_survey_ = 0;
  now_ = scalar_loads_done_ = scalar_loads_awaited_ = 0;
  all_loads_.clear();
  for (uint32_t index = 0; index < graph_.size(); ++index)
    if (graph_[index].queue != Queue::None) all_loads_.push_back(index);

  while (front_ < graph_.size()) {
    if (front_ >= next_survey_) survey_loads();
    if (next_load_time_ <= now_ && hoist_loads()) continue;
    const Time ready = ready_time(front_);
    if (ready > now_) {
      const Time deadline = std::min(ready, next_load_time_);
      fill_until(deadline);
      now_ = std::max(now_, deadline);
      if (next_load_time_ <= now_ && hoist_loads()) continue;
      if (deadline < ready) continue;
    }
    issue(front_);
  }
  std::ranges::copy(order_, instructions.begin());
  return {now_, was_cramped_};
}

ListScheduler::Time ListScheduler::arrival_of(uint32_t producer) const {
  const Time time = states_[producer].time;
  return graph_[producer].queue == Queue::Scalar && time > scalar_loads_awaited_ ? scalar_loads_done_ : time;
}

/// `never` while something that it follows is not issued.
ListScheduler::Time ListScheduler::ready_time(uint32_t index) const {
  Time time = 0;
  for (const Graph::Edge edge : graph_.edges_to(index)) {
    if (!states_[edge.from].is_issued) return never;
    if (edge.carries_value) time = std::max(time, arrival_of(edge.from));
  }
  return time;
}

void ListScheduler::issue(uint32_t index) {
  const Graph::Node& node = graph_[index];
  const Time ready = ready_time(index);
  assert(ready != never);
  for (const Graph::Edge edge : graph_.edges_to(index))
    if (edge.carries_value && graph_[edge.from].queue == Queue::Scalar &&
        states_[edge.from].time > scalar_loads_awaited_)
      scalar_loads_awaited_ = scalar_loads_done_;
  now_ = std::max(now_, ready);
  states_[index].time = now_ + node.latency;
  states_[index].is_issued = true;
  if (node.queue == Queue::Scalar) scalar_loads_done_ = std::max(scalar_loads_done_, states_[index].time);
  if (node.queue != Queue::None) next_survey_ = 0;
  now_ += node.issue;

  pressure_.issue(front_, index);
  order_.push_back(node.instruction);
  while (front_ < graph_.size() && states_[front_].is_issued)
    ++front_;
}

bool ListScheduler::try_to_hoist(uint32_t index) {
  if (index != front_ &&
      (!pressure_.allows(front_, index) || !context_.allow_rewrite("move-up", graph_[index].instruction->location())))
    return false;
  issue(index);
  return true;
}

/// Finds when each load in reach could start, if what it needs were done at once.
void ListScheduler::survey_loads() {
  loads_.clear();
  next_load_time_ = never;
  next_survey_ = front_ + survey_interval;
  auto end = std::ranges::lower_bound(all_loads_, front_ + longest_reach);
  while (end != all_loads_.begin() && end[-1] >= front_ && states_[end[-1]].is_issued)
    --end;
  if (end == all_loads_.begin()) return;
  for (uint32_t index = front_; index <= end[-1]; ++index) {
    State& state = states_[index];
    if (state.is_issued) continue;
    state.time = 0;
    for (const Graph::Edge edge : graph_.edges_to(index)) {
      const bool awaits_memory = edge.carries_value && graph_[edge.from].queue != Queue::None;
      if (!states_[edge.from].is_issued)
        state.time = std::max(state.time, awaits_memory ? never : states_[edge.from].time);
      else if (awaits_memory)
        state.time = std::max(state.time, arrival_of(edge.from));
    }
    if (state.time == never || index - front_ >= load_reach[static_cast<unsigned>(graph_[index].queue)]) continue;
    loads_.push_back(index);
    next_load_time_ = std::min(next_load_time_, state.time);
  }
}

/// Issues what the load needs, if that is not too much, and returns whether it is then ready.
bool ListScheduler::hoist_operands(uint32_t load) {
  slice_.assign(1, load);
  ++visit_;
  for (size_t next = 0; next < slice_.size(); ++next) {
    for (const Graph::Edge edge : graph_.edges_to(slice_[next])) {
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
  const size_t issued = order_.size();
  const Time due = now_;
  clause_.clear();
  Flags<Queue> is_full;
  next_load_time_ = never;
  for (const uint32_t load : loads_) {
    const Graph::Node& node = graph_[load];
    if (states_[load].is_issued || is_full.has(node.queue)) continue;
    if (states_[load].time > due) {
      next_load_time_ = std::min(next_load_time_, states_[load].time);
      continue;
    }
    if (!clause_.empty() && !benefits_from_clause(*graph_[clause_[0]].instruction, *node.instruction)) continue;
    // A later load would take the registers that this one is waiting for.
    const bool has_room = pressure_.has_room_for_results(front_, load);
    was_cramped_ |= !has_room && node.queue == Queue::Vector;
    if (has_room && hoist_operands(load))
      clause_.push_back(load);
    else
      is_full.set(node.queue);
    if (clause_.size() == longest_clause) break;
  }
  for (const uint32_t load : clause_)
    if (!try_to_hoist(load)) break;
  return order_.size() != issued;
}

void ListScheduler::fill_until(Time deadline) {
  constexpr Time longest_alu_stall = 12;
  const uint32_t reach = deadline - now_ > longest_alu_stall ? memory_stall_reach : alu_stall_reach;
  const uint32_t end = std::min(static_cast<uint32_t>(graph_.size()), front_ + reach);
  // An instruction that waits only for the ALU is still worth more than idling.
  const Time patience = reach == memory_stall_reach ? longest_alu_stall : 0;
  for (uint32_t index = front_ + 1; index < end && now_ < deadline; ++index) {
    if (states_[index].is_issued || graph_[index].queue != Queue::None) continue;
    const Time ready = ready_time(index);
    if (ready <= now_ + patience && ready < deadline) try_to_hoist(index);
  }
}

}  // namespace aco::sched
