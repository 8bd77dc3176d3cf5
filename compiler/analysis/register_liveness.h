// Which scalar registers hold a value that is still to be read, in a program that is out of SSA form.
//
// VGPRs are left out on purpose: a write under one exec mask does not end the life of what other lanes hold.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/bit_set.h"

namespace aco {

/// A set of SGPRs, vcc, m0, exec and scc. It ignores all other registers.
class ScalarSet {
public:
  constexpr ScalarSet() = default;
  static constexpr ScalarSet everything() { return {~uint64_t{0}, ~uint64_t{0}}; }

  constexpr void add(RegRange range) { *this |= of(range); }
  constexpr void remove(RegRange range) { *this = *this - of(range); }
  constexpr bool intersects(RegRange range) const {
    const ScalarSet other = of(range);
    return (low_ & other.low_) || (high_ & other.high_);
  }
  constexpr bool contains(PhysReg reg) const { return intersects({reg.whole(), 4}); }
  constexpr bool empty() const { return !low_ && !high_; }

  constexpr ScalarSet& operator|=(ScalarSet other) { return *this = *this | other; }
  friend constexpr ScalarSet operator|(ScalarSet a, ScalarSet b) { return {a.low_ | b.low_, a.high_ | b.high_}; }
  friend constexpr ScalarSet operator-(ScalarSet a, ScalarSet b) { return {a.low_ & ~b.low_, a.high_ & ~b.high_}; }
  constexpr bool operator==(const ScalarSet&) const = default;

private:
  constexpr ScalarSet(uint64_t low, uint64_t high) : low_(low), high_(high) {}

  /// scc takes the place of null, which holds nothing.
  static constexpr ScalarSet of(RegRange range) {
    const unsigned index = range.first.index();
    if (index == reg::scc.index()) return {0, uint64_t{1} << (reg::null.index() - 64)};
    if (index >= 128 || index == reg::null.index()) return {};
    const uint64_t run = low_bits(range.dwords());
    return index >= 64 ? ScalarSet(0, run << (index - 64)) : ScalarSet(run << index, run >> 1 >> (63 - index));
  }

  // Two words, and no array, so that a set stays in the host's registers.
  uint64_t low_ = 0;
  uint64_t high_ = 0;
};

/// Backward data flow over the linear CFG. exec counts as live everywhere. Machine code does not say which registers
/// it hands to the next shader part, so in the hardware form all of them are live where a part ends.
class RegisterLiveness {
public:
  RegisterLiveness(const Program& program, Arena& scratch);

  /// The block must have a predecessor.
  ScalarSet live_in(BlockId block) const { return live_in_[block]; }
  ScalarSet live_out(const Block& block) const;
  /// What is live before `instruction`, given what is live after it.
  ScalarSet live_before(const Instruction& instruction, ScalarSet live_after) const;

private:
  ScalarSet reads_of(const Instruction& instruction) const;

  bool ends_read_everything_;
  IdTable<BlockId, ScalarSet> live_in_;
};

}  // namespace aco
