#pragma once

#include <span>

#include "compiler/ir/program.h"
#include "compiler/ir/wait_counts.h"

namespace aco {

/// The instructions that together wait for some counts.
class WaitSequence {
public:
  WaitSequence(const WaitCounts& counts, const Target& target) : counts_(counts) {
    using enum Opcode;
    const auto awaits = [&](Counter counter) { return counts[counter] != WaitCounts::no_wait; };
    if (!target.has(Feature::SplitCounters)) {
      if (awaits(Counter::Vs)) opcodes_[size_++] = s_waitcnt_vscnt;
      if (awaits(Counter::Exp) || awaits(Counter::Lgkm) || awaits(Counter::Vm)) opcodes_[size_++] = s_waitcnt;
      return;
    }
    for (unsigned i = 0; i < counter_count; ++i)
      if (awaits(static_cast<Counter>(i))) left_ |= static_cast<Counter>(i);
    take(s_wait_loadcnt_dscnt, {Counter::Vm, Counter::Lgkm});
    take(s_wait_storecnt_dscnt, {Counter::Vs, Counter::Lgkm});
    take(s_wait_expcnt, Counter::Exp);
    take(s_wait_dscnt, Counter::Lgkm);
    take(s_wait_loadcnt, Counter::Vm);
    take(s_wait_storecnt, Counter::Vs);
    take(s_wait_samplecnt, Counter::Sample);
    take(s_wait_bvhcnt, Counter::Bvh);
    take(s_wait_kmcnt, Counter::Km);
  }

  std::span<const Opcode> opcodes() const { return {opcodes_, size_}; }

  /// One of `opcodes`, with its share of the counts.
  Instruction& make(Opcode opcode, Program& program, uint32_t line) const {
    const bool names_register = opcode == Opcode::s_waitcnt_vscnt;
    Instruction& wait = Instruction::create(program.arena(), opcode, 0, names_register ? 1 : 0, line);
    wait.salu().immediate = counts_.encode(opcode, program.target.level());
    if (names_register) wait.operand(0) = Operand(reg::null, rc::s1);
    return wait;
  }

private:
  void take(Opcode opcode, Flags<Counter> counters) {
    if (!left_.has_all(counters)) return;
    left_ = left_.without(counters);
    opcodes_[size_++] = opcode;
  }

  WaitCounts counts_;
  Flags<Counter> left_;
  Opcode opcodes_[counter_count];
  size_t size_ = 0;
};

}  // namespace aco
