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
  static constexpr ScalarSet everything() {
    ScalarSet set;
    set.bits_.set(0, size);
    return set;
  }

  constexpr void add(RegRange range) {
    const Span span = span_of(range);
    bits_.set(span.first, span.count);
  }
  constexpr void remove(RegRange range) {
    const Span span = span_of(range);
    bits_.reset(span.first, span.count);
  }
  constexpr bool intersects(RegRange range) const {
    const Span span = span_of(range);
    return bits_.test_any(span.first, span.count);
  }
  constexpr bool contains(PhysReg reg) const { return intersects({reg.whole(), 4}); }
  constexpr bool empty() const { return !bits_.any(); }

  constexpr ScalarSet& operator|=(const ScalarSet& other) { return *this = *this | other; }
  friend constexpr ScalarSet operator|(ScalarSet a, const ScalarSet& b) {
    a.bits_ |= b.bits_;
    return a;
  }
  friend constexpr ScalarSet operator-(ScalarSet a, const ScalarSet& b) {
    a.bits_ -= b.bits_;
    return a;
  }
  constexpr bool operator==(const ScalarSet&) const = default;

private:
  static constexpr unsigned size = 128;

  struct Span {
    unsigned first = 0;
    unsigned count = 0;
  };

  /// scc takes the place of null, which holds nothing.
  static constexpr Span span_of(RegRange range) {
    const unsigned index = range.first.index();
    if (index == reg::scc.index()) return {reg::null.index(), 1};
    if (index >= size || index == reg::null.index()) return {};
    return {index, std::min(range.dwords(), size - index)};
  }

  BitSet<size> bits_;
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
