// Needs the hardware form without its waits, and reorders instructions so that fewer of them have to wait: loads start
// early, and independent work fills the time until a result is ready or a hazard has passed. Registers stay as they
// are.
//
// It is a list scheduler over windows of dependences, with a clock. Of the nodes whose predecessors have issued, it
// takes the one that can start first, and among those the one with the longest path behind it. The tail of a full
// window is left for the next one, where it can mix with what follows.

#include "compiler/sched/ilp.h"

#include <algorithm>

#include "compiler/analysis/dependences.h"
#include "compiler/analysis/each_register.h"
#include "compiler/analysis/timing.h"

namespace aco {
namespace {

using Window = DependenceWindow;
using Mask = Window::Mask;
using Cycle = uint32_t;

/// How many nodes of a full window are left for the next.
constexpr unsigned overlap = 12;

/// Up to gfx9, every instruction takes at least this long.
constexpr Cycle wait_state = 4;

enum class Source : uint8_t { Salu, Valu, Memory };

Source source_of(const Instruction& instruction) {
  return instruction.is_salu() ? Source::Salu : instruction.format() <= Format::Vintrp ? Source::Valu : Source::Memory;
}

/// Up to gfx9, the cycles that a hazard puts between a result of the VALU and its reader, for each bank.
struct HazardCycles {
  Cycle sgpr = 0;
  Cycle vgpr = 0;
};

HazardCycles hazard_cycles(const Instruction& reader) {
  if (reader.is_vmem()) return {5 * wait_state, 0};
  const bool is_late_read =
      reader.has(Trait::IgnoresExec) || reader.is(Opcode::v_div_fmas_f32) || reader.is(Opcode::v_div_fmas_f64);
  return {is_late_read ? 4 * wait_state : 0, reader.is_valu() && reader.valu().is_dpp() ? 2 * wait_state : 0};
}

class IlpScheduler {
public:
  IlpScheduler(Program& program, PassContext& context)
      : timings_(program.target),
        context_(context),
        counts_wait_states_(!program.target.has(Feature::Wave32)),
        window_(program),
        order_(2 * Window::capacity, context.scratch) {}

  void visit(Block& block) {
    std::span<Instruction*> rest = block.instructions;
    while (!rest.empty()) {
      if (const size_t taken = window_.build(rest)) {
        rest = rest.subspan(schedule(rest.first(taken)));
      } else {
        now_ += timings_.of(*rest.front()).issue;
        rest = rest.subspan(Window::fence_length(rest));
      }
    }
  }

private:
  /// The last one to a register.
  struct Write {
    Cycle ready;
    Source source;
  };

  struct Task {
    Mask successors;
    Timing timing;
    Cycle height;  ///< The longest path from its start to the end of the window.
    /// Known once its predecessors have issued.
    Cycle earliest;
    /// Lower for a greater height, and then for an older node.
    uint32_t rank;
  };

  /// Reorders the window's instructions, and returns how many have their final place.
  [[gnu::flatten]] size_t schedule(std::span<Instruction*> instructions) {
    Mask ready = measure();
    if (window_.size() == 1) {
      issue(0);
      return instructions.size();
    }
    Mask left = window_.all();
    order_.resize(std::max(order_.size(), instructions.size()));
    Instruction** next = order_.data();
    const auto append = [&](unsigned node) {
      for (Instruction* instruction : window_[node].instructions())
        *next++ = instruction;
    };
    for (unsigned count = window_.size() == Window::capacity ? Window::capacity - overlap : window_.size(); count > 0;
         --count) {
      const unsigned node = choose(ready);
      issue(node);
      append(node);
      left &= ~Window::bit(node);
      ready &= left;
      for (Mask each = tasks_[node].successors; each; each &= each - 1)
        if (const unsigned later = Window::lowest(each); !(window_[later].predecessors & left)) ready |= release(later);
    }
    const auto placed = static_cast<size_t>(next - order_.data());
    for (; left; left &= left - 1)
      append(Window::lowest(left));
    std::copy(order_.data(), next, instructions.begin());
    return placed;
  }

  /// Fills in the tasks, and returns those that are ready.
  Mask measure() {
    transcendentals_ = 0;
    for (unsigned node = 0; node < window_.size(); ++node) {
      const Instruction& instruction = window_[node].front();
      Timing timing = timings_.of(instruction);
      // Interpolation and messages need a wait state after the SALU has written m0.
      if (counts_wait_states_ && instruction.is_salu() && instruction.writes({reg::m0, 4}))
        timing.latency += wait_state;
      tasks_[node] = {0, timing, timing.latency, 0, 0};
      if (timing.unit == Unit::Trans) transcendentals_ |= Window::bit(node);
    }
    Mask ready = 0;
    for (unsigned node = window_.size(); node-- > 0;) {
      const Cycle height = tasks_[node].height;
      const auto extend = [&](Mask nodes, uint16_t Timing::* distance) {
        for (; nodes; nodes &= nodes - 1) {
          Task& earlier = tasks_[Window::lowest(nodes)];
          earlier.successors |= Window::bit(node);
          earlier.height = std::max(earlier.height, height + earlier.timing.*distance);
        }
      };
      extend(window_[node].producers, &Timing::latency);
      extend(window_[node].predecessors & ~window_[node].producers, &Timing::issue);
      tasks_[node].rank = ~height * Window::capacity + node;
      if (!window_[node].predecessors) ready |= release(node);
    }
    return ready;
  }

  Mask release(unsigned node) {
    Cycle earliest = 0;
    for (const Instruction* instruction : window_[node].instructions()) {
      for (const Operand& operand : instruction->operands())
        if (operand.has_reg())
          for_each_register(operand, [&](unsigned index) { earliest = std::max(earliest, writes_[index].ready); });
      // A register that a load is yet to write cannot be overwritten either.
      for (const Definition& result : instruction->definitions())
        if (const Write& write = writes_[result.reg().index()]; write.source == Source::Memory)
          earliest = std::max(earliest, write.ready);
      if (counts_wait_states_) earliest = std::max(earliest, end_of_hazards(*instruction));
    }
    tasks_[node].earliest = earliest;
    return Window::bit(node);
  }

  Cycle end_of_hazards(const Instruction& reader) const {
    const HazardCycles cycles = hazard_cycles(reader);
    if (cycles.sgpr == 0 && cycles.vgpr == 0) return 0;
    Cycle end = 0;
    for (const Operand& operand : reader.operands()) {
      if (!operand.has_reg()) continue;
      for_each_register(operand, [&](unsigned index) {
        if (writes_[index].source == Source::Valu)
          end = std::max(end, writes_[index].ready + (operand.is_vgpr() ? cycles.vgpr : cycles.sgpr));
      });
    }
    return end;
  }

  unsigned choose(Mask ready) const {
    const unsigned oldest = Window::lowest(ready);
    if ((ready & (ready - 1)) == 0) return oldest;
    uint64_t least_cost = UINT64_MAX;
    const auto consider = [&](Mask nodes, Cycle floor) {
      for (; nodes; nodes &= nodes - 1) {
        const Task& task = tasks_[Window::lowest(nodes)];
        least_cost = std::min(least_cost, uint64_t{std::max(task.earliest, floor)} << 32 | task.rank);
      }
    };
    consider(ready & ~transcendentals_, now_);
    consider(ready & transcendentals_, std::max(now_, trans_free_));
    const unsigned best = least_cost % Window::capacity;
    return best == oldest || context_.allow_rewrite("move-up", window_[best].front().location()) ? best : oldest;
  }

  void issue(unsigned node) {
    const Timing timing = tasks_[node].timing;
    const bool is_transcendental = timing.unit == Unit::Trans;
    Cycle start = std::max(tasks_[node].earliest, is_transcendental ? trans_free_ : 0);
    // A wave that has stalled is not back the moment that it could go on.
    start = start > now_ ? start + 1 : now_;
    if (is_transcendental) trans_free_ = start + timing.busy;
    now_ = start + timing.issue * window_[node].length;
    // The results of a clause arrive nearly together. Taking the last one first lets a single wait serve them all.
    Cycle ready = start + timing.latency + 2 * timing.issue * (window_[node].length - 1);
    const Source source = source_of(window_[node].front());
    for (const Instruction* instruction : window_[node].instructions()) {
      for (const Definition& result : instruction->definitions())
        for_each_register(result, [&](unsigned index) { writes_[index] = {ready, source}; });
      ready -= timing.issue;
    }
  }

  TimingModel timings_;
  PassContext& context_;
  bool counts_wait_states_;
  Window window_;
  InstructionList order_;
  Cycle now_ = 0;
  Cycle trans_free_ = 0;
  Mask transcendentals_ = 0;
  std::array<Task, Window::capacity> tasks_;
  std::array<Write, PhysReg::count> writes_{};
};

}  // namespace

void schedule_for_ilp(Program& program, PassContext& context) {
  IlpScheduler scheduler(program, context);
  for (Block& block : program.blocks)
    scheduler.visit(block);
}

}  // namespace aco
