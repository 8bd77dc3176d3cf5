#pragma once

#include <cstdint>

#include "compiler/ir/instruction.h"

namespace aco {

/// How a target computes the operation of a reduction or scan on two values.
struct LaneOperation {
  enum class Shape : uint8_t {
    Single,    ///< One instruction.
    PerDword,  ///< One for each half.
    Carry,     ///< `opcode` adds the low halves, and its carry goes into the high ones.
    Select,    ///< `opcode` compares, and is true where the second value wins.
    Product,   ///< A 64-bit product from 32-bit ones.
  };

  Shape shape = Shape::Single;
  /// `Opcode::none` if the target cannot compute it.
  Opcode opcode = Opcode::none;
  /// Values narrower than the instruction must be extended first, since their upper bits would affect the result.
  bool needs_extension = false;
  bool is_signed = false;
  /// Grouping the values differently changes the result.
  bool rounds = false;
  /// The value that changes nothing. Above the operation's width, it has whatever bits make it a cheap constant that is
  /// still neutral to `opcode`.
  uint64_t identity = 0;

  constexpr uint32_t identity_dword(unsigned index) const { return static_cast<uint32_t>(identity >> 32 * index); }
};

LaneOperation choose_operation(ReductionFields reduction, const Target& target);

/// Whether the opcode can read its first source through DPP.
bool accepts_dpp(Opcode opcode, const Target& target);

/// Whether the lowering of a reduction or scan needs a second linear VGPR, beside that for the running value.
bool needs_spare_vgprs(const Instruction& reduction, const Target& target);

}  // namespace aco
