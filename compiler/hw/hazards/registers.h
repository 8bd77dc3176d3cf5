// Sets of registers, and questions about an instruction's registers, that the rules of several families share.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/ir/opcode_set.h"
#include "compiler/ir/wait_counts.h"

namespace aco::hazards {

inline constexpr RegRange vcc_range{reg::vcc, 8};
inline constexpr RegRange exec_range{reg::exec, 8};

/// The SGPRs with vcc, m0 and exec, but not null, scc or the zero flags. A constant's code is none of these.
constexpr bool is_scalar(PhysReg reg) { return reg.index() <= reg::exec_hi.index() && reg != reg::null; }

constexpr bool is_exec(PhysReg reg) { return reg.index() / 2 == reg::exec.index() / 2; }
constexpr bool is_vcc(PhysReg reg) { return reg.index() / 2 == reg::vcc.index() / 2; }

inline bool writes_exec(const Instruction& instruction) {
  return std::ranges::any_of(instruction.definitions(), [](const Definition& result) { return is_exec(result.reg()); });
}

/// The registers of one bank, by their numbers.
template <unsigned Size>
class BankSet : public BitSet<Size> {
public:
  void add(RegRange range) { this->set(range.first.number(), range.dwords()); }
  bool intersects(RegRange range) const { return this->test_any(range.first.number(), range.dwords()); }
  bool join(const BankSet& other) {
    const bool grows = (other - *this).any();
    *this |= other;
    return grows;
  }
};
using ScalarSet = BankSet<128>;
using VectorSet = BankSet<256>;

/// A flag that is set if it is on any path.
inline bool join_flag(bool& flag, bool other) { return other && !std::exchange(flag, true); }

/// The registers that memory instructions may not have read yet, by the counter whose draining proves that they have.
template <typename Set>
class UnreadSources {
public:
  bool any() const { return !counters_.empty(); }
  bool intersects(RegRange range) const {
    return std::ranges::any_of(sets_, [&](const Set& set) { return set.intersects(range); });
  }

  void add(Counter counter, RegRange range) {
    counters_ |= counter;
    sets_[slot(counter)].add(range);
  }
  void clear() {
    if (any()) *this = {};
  }
  void drain(const WaitCounts& counts) {
    for (Counter counter : memory_counters) {
      if (counts[counter] != 0) continue;
      counters_ = counters_.without(counter);
      sets_[slot(counter)].clear();
    }
  }
  bool join(const UnreadSources& other) {
    if (!other.any()) return false;
    bool changed = false;
    for (size_t i = 0; i < sets_.size(); ++i)
      changed |= sets_[i].join(other.sets_[i]);
    counters_ |= other.counters_;
    return changed;
  }

private:
  static constexpr std::array memory_counters{Counter::Lgkm, Counter::Vm, Counter::Vs, Counter::Sample, Counter::Bvh};
  static constexpr size_t slot(Counter counter) {
    return static_cast<size_t>(counter) - static_cast<size_t>(memory_counters[0]);
  }

  std::array<Set, memory_counters.size()> sets_;
  Flags<Counter> counters_;
};

}  // namespace aco::hazards
