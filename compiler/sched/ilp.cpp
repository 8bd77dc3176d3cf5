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
#include "compiler/analysis/timing.h"
#include "compiler/ir/builder.h"

namespace aco {
namespace {

using Window = DependenceWindow;
using Mask = Window::Mask;
using Cycle = uint32_t;

/// How many nodes of a full window are left for the next.
constexpr unsigned overlap = 12;

/// Up to gfx9, every instruction takes at least this long.
constexpr Cycle wait_state = 4;

enum class Source : uint8_t { Salu, Valu, Smem, Other };

Source source_of(const Instruction& instruction) {
  if (instruction.is_valu() || instruction.format() == Format::Vintrp) return Source::Valu;
  return instruction.is_salu() ? Source::Salu : instruction.format() == Format::Smem ? Source::Smem : Source::Other;
}

/// Up to gfx9, the cycles that a hazard puts between a result of the VALU and a reader.
Cycle hazard_cycles(const Instruction& reader, Operand operand) {
  if (operand.is_vgpr()) return reader.is_valu() && reader.valu().is_dpp() ? 2 * wait_state : 0;
  if (reader.is_vmem()) return 5 * wait_state;
  const bool is_late_read =
      reader.has(Trait::IgnoresExec) || reader.is(Opcode::v_div_fmas_f32) || reader.is(Opcode::v_div_fmas_f64);
  return is_late_read ? 4 * wait_state : 0;
}

class IlpScheduler {
public:
  IlpScheduler(Program& program, PassContext& context)
      : target_(program.target),
        context_(context),
        counts_wait_states_(!program.target.has(Feature::Wave32)),
        window_(program),
        order_(context.scratch) {
    order_.reserve(2 * Window::capacity);
  }

  void visit(Block& block) {
    std::span<Instruction*> rest = block.instructions;
    while (!rest.empty()) {
      size_t done = Window::fence_length(rest);
      if (done != 0)
        now_ += timing_of(*rest.front(), target_).issue;
      else
        done = schedule(rest);
      rest = rest.subspan(done);
    }
  }

private:
  struct Write {
    Cycle ready = 0;
    Source source = Source::Salu;
  };

  struct Task {
    Mask successors;
    Timing timing;
    Cycle height;    ///< The longest path from its start to the end of the window.
    Cycle earliest;  ///< Known once its predecessors have issued.
  };

  /// Reorders a window at the start of `rest`, and returns how many instructions have their final place.
  size_t schedule(std::span<Instruction*> rest) {
    window_.build(rest);
    Mask ready = measure();
    Mask left = window_.all();
    order_.clear();
    for (unsigned count = window_.size() == Window::capacity ? Window::capacity - overlap : window_.size(); count > 0;
         --count) {
      const unsigned node = choose(ready);
      issue(node);
      left &= ~Window::bit(node);
      ready &= left;
      for (Mask each = tasks_[node].successors; each; each &= each - 1)
        if (const unsigned next = Window::lowest(each); !(window_[next].predecessors & left)) ready |= release(next);
    }
    const size_t placed = order_.size();
    for (; left; left &= left - 1)
      for (Instruction* instruction : window_[Window::lowest(left)].instructions)
        order_.push_back(instruction);
    std::ranges::copy(order_, rest.begin());
    return placed;
  }

  /// Fills in the tasks, and returns those that are ready.
  Mask measure() {
    for (unsigned node = 0; node < window_.size(); ++node) {
      const Instruction& instruction = window_[node].front();
      tasks_[node] = {0, timing_of(instruction, target_), 0, 0};
      // Interpolation and messages need a wait state after the SALU has written m0.
      if (counts_wait_states_ && instruction.is_salu() && instruction.writes({reg::m0, 4}))
        tasks_[node].timing.latency += wait_state;
    }
    Mask ready = 0;
    for (unsigned node = window_.size(); node-- > 0;) {
      Task& task = tasks_[node];
      task.height = std::max<Cycle>(task.height, task.timing.latency);
      for (Mask each = window_[node].predecessors; each; each &= each - 1) {
        const unsigned earlier = Window::lowest(each);
        Task& predecessor = tasks_[earlier];
        const bool is_read = window_[node].producers & Window::bit(earlier);
        const Cycle distance = is_read ? predecessor.timing.latency : predecessor.timing.issue;
        predecessor.successors |= Window::bit(node);
        predecessor.height = std::max(predecessor.height, task.height + distance);
      }
      if (!window_[node].predecessors) ready |= release(node);
    }
    return ready;
  }

  Mask release(unsigned node) {
    Cycle earliest = 0;
    for (const Instruction* instruction : window_[node].instructions) {
      for (const Operand operand : instruction->operands()) {
        if (!operand.has_reg()) continue;
        for (const Write write : std::span(&writes_[operand.reg().index()], operand.range().dwords())) {
          const bool has_hazard = counts_wait_states_ && write.source == Source::Valu;
          earliest = std::max(earliest, write.ready + (has_hazard ? hazard_cycles(*instruction, operand) : 0));
        }
      }
      // A register that a load is yet to write cannot be overwritten either.
      for (const Definition result : instruction->definitions())
        if (const Write write = writes_[result.reg().index()]; write.source >= Source::Smem)
          earliest = std::max(earliest, write.ready);
    }
    tasks_[node].earliest = earliest;
    return Window::bit(node);
  }

  Cycle start_of(const Task& task) const {
    return std::max({now_, task.earliest, task.timing.unit == Unit::Trans ? trans_free_ : 0});
  }

  unsigned choose(Mask ready) const {
    const unsigned oldest = Window::lowest(ready);
    unsigned best = oldest;
    uint64_t best_cost = UINT64_MAX;
    for (; ready; ready &= ready - 1) {
      const Task& task = tasks_[Window::lowest(ready)];
      const uint64_t cost = uint64_t{start_of(task)} << 32 | ~task.height;
      best = cost < best_cost ? Window::lowest(ready) : best;
      best_cost = std::min(cost, best_cost);
    }
    return best == oldest || context_.allow_rewrite("move-up", window_[best].front().location()) ? best : oldest;
  }

  void issue(unsigned node) {
    const Task& task = tasks_[node];
    const Cycle start = start_of(task);
    // A wave that has stalled is not back the moment that it could go on.
    now_ = start > now_ ? start + 1 : start;
    if (task.timing.unit == Unit::Trans) trans_free_ = now_ + task.timing.busy;
    // The results of a clause arrive nearly together. Taking the last one first lets a single wait serve them all.
    Cycle ready =
        now_ + task.timing.latency + 2 * task.timing.issue * static_cast<Cycle>(window_[node].instructions.size() - 1);
    for (Instruction* instruction : window_[node].instructions) {
      const Write write{ready, source_of(*instruction)};
      for (const Definition result : instruction->definitions())
        std::fill_n(&writes_[result.reg().index()], result.range().dwords(), write);
      now_ += task.timing.issue;
      ready -= task.timing.issue;
      order_.push_back(instruction);
    }
  }

  const Target& target_;
  PassContext& context_;
  bool counts_wait_states_;
  Window window_;
  InstructionList order_;
  Cycle now_ = 0;
  Cycle trans_free_ = 0;
  std::array<Task, Window::capacity> tasks_;
  std::array<Write, PhysReg::count> writes_;
};

}  // namespace

void schedule_for_ilp(Program& program, PassContext& context) {
  IlpScheduler scheduler(program, context);
  for (Block& block : program.blocks)
    scheduler.visit(block);
}

}  // namespace aco
