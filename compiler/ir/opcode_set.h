#pragma once

#include <initializer_list>

#include "compiler/ir/opcode.h"
#include "compiler/support/bit_set.h"

namespace aco {

/// A constant set of opcodes that answers in one bit test.
class OpcodeSet {
public:
  constexpr OpcodeSet(std::initializer_list<Opcode> members) {
    for (Opcode member : members)
      bits_.set(static_cast<unsigned>(member));
  }

  constexpr bool contains(Opcode opcode) const { return bits_.test(static_cast<unsigned>(opcode)); }

  friend constexpr OpcodeSet operator|(OpcodeSet a, const OpcodeSet& b) {
    a.bits_ |= b.bits_;
    return a;
  }

private:
  BitSet<opcode_count> bits_;
};

}  // namespace aco
