// The cycle model. One wave runs through the blocks in the order of the code. An instruction issues when the one
// before it has, its sources are ready and its unit is free; a wait blocks until enough of its counter's operations
// are complete. Each block's cycles then count by how often it is likely to run.
//
// With many waves, a SIMD is limited by its busiest unit, or by latency if too few waves fit to hide that.
#include "compiler/analysis/cycles.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "compiler/analysis/loops.h"
#include "compiler/analysis/timing.h"
#include "compiler/ir/counters.h"

namespace aco {
namespace {

using Cycle = uint64_t;

/// When the latest operations of one wait counter complete.
class Pending {
public:
  /// Operations leave the counter in order.
  void add(Cycle completion) {
    const Cycle previous = time_of_count(0);
    completions_[count_++ % capacity] = std::max(completion, previous);
  }
  /// When at most `remaining` are left.
  Cycle time_of_count(unsigned remaining) const {
    return remaining < std::min<size_t>(count_, capacity) ? completions_[(count_ - 1 - remaining) % capacity] : 0;
  }

private:
  static constexpr size_t capacity = 64;
  std::array<Cycle, capacity> completions_{};
  size_t count_ = 0;
};

std::optional<Counter> counter_of(const Instruction& instruction, const Target& target) {
  if (instruction.is_vmem() || instruction.format() == Format::Ds) return memory_counter(instruction, target);
  switch (instruction.format()) {
  case Format::Smem: return target.has(Feature::SplitCounters) ? Counter::Km : Counter::Lgkm;
  case Format::Export:
  case Format::LdsDir: return Counter::Exp;
  default: return std::nullopt;
  }
}

class Wave {
public:
  explicit Wave(const Target& target) : target_(target), timings_(target) {}

  Cycle now() const { return now_; }

  Timing run(const Instruction& instruction) {
    const Timing timing = timings_.of(instruction);
    Cycle& unit_free = unit_free_[static_cast<unsigned>(timing.unit)];
    const Cycle start = std::max({now_, unit_free, time_of_sources(instruction), time_of_waits(instruction)});
    unit_free = start + timing.busy;
    now_ = start + timing.issue;

    const std::optional<Counter> counter = counter_of(instruction, target_);
    if (counter) pending_[static_cast<unsigned>(*counter)].add(start + timing.latency);
    // The results of memory are awaited by counter.
    for (const Definition result : instruction.definitions())
      if (result.has_reg()) std::ranges::fill(ready_times(result.range()), counter ? start : start + timing.latency);
    return timing;
  }

private:
  std::span<Cycle> ready_times(RegRange range) {
    // A pair in null does not reach exec, which comes next.
    return std::span(ready_).subspan(range.first.index(), range.first == reg::null ? 1 : range.dwords());
  }

  Cycle time_of_sources(const Instruction& instruction) {
    Cycle time = instruction.depends_on_exec() ? ready_[reg::exec.index()] : 0;
    for (const Operand operand : instruction.operands())
      if (operand.has_reg()) time = std::max(time, std::ranges::max(ready_times(operand.range())));
    return time;
  }

  Cycle time_of_waits(const Instruction& instruction) const {
    WaitCounts counts;
    if (WaitCounts::is_wait(instruction.opcode()))
      counts = WaitCounts::decode(instruction.opcode(), instruction.salu().immediate, target_.level());
    else if (instruction.format() == Format::Vinterp)
      counts[Counter::Exp] = instruction.valu().wait_exp;
    else if (!instruction.is(Opcode::s_endpgm))
      return 0;

    Cycle time = 0;
    for (unsigned counter = 0; counter < counter_count; ++counter) {
      const unsigned remaining = instruction.is(Opcode::s_endpgm) ? 0 : counts[static_cast<Counter>(counter)];
      time = std::max(time, pending_[counter].time_of_count(remaining));
    }
    return time;
  }

  const Target& target_;
  TimingModel timings_;
  Cycle now_ = 0;
  std::array<Cycle, PhysReg::count> ready_{};
  std::array<Cycle, unit_count> unit_free_{};
  std::array<Pending, counter_count> pending_;
};

}  // namespace

double frequency_of(const Block& block, uint32_t loop_depth) {
  constexpr uint32_t deepest_counted = 20;
  if (block.is(BlockKind::DiscardEarlyExit)) return 0;
  if (loop_depth == 0) return block.is(BlockKind::TopLevel) ? 1 : 0.75;
  return loop_depth == 1 ? 8 : std::ldexp(8, static_cast<int>(std::min(loop_depth, deepest_counted)));
}

CycleEstimate estimate_cycles(const Program& program, unsigned waves, Arena& scratch,
                              IdVector<BlockId, BlockCycles>* details) {
  const IdTable<BlockId, uint32_t> depths = loop_depths(program, scratch);
  Wave wave(program.target);
  double latency = 0;
  std::array<double, unit_count> busy{};
  for (const Block& block : program.blocks) {
    const double frequency = frequency_of(block, depths[block.id]);
    const Cycle start = wave.now();
    std::vector<InstructionCycles> listed;
    for (const Instruction* instruction : block.instructions) {
      const Cycle earliest = wave.now();
      const Timing timing = wave.run(*instruction);
      const Cycle issued = wave.now() - timing.issue;
      if (details) listed.push_back({issued - start, issued - earliest, timing.issue});
      if (timing.unit != Unit::None) busy[static_cast<unsigned>(timing.unit)] += frequency * timing.busy;
    }
    latency += frequency * static_cast<double>(wave.now() - start);
    if (details) details->push_back({frequency, wave.now() - start, std::move(listed)});
  }
  const double per_wave = std::max(std::ranges::max(busy), latency / std::max(waves, 1U));
  return {static_cast<uint64_t>(std::llround(latency)),
          static_cast<uint64_t>(std::llround(per_wave * 64 / program.target.wave_size()))};
}

}  // namespace aco
