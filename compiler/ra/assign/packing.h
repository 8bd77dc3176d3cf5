// Makes room: finds registers for values that have none, by moving others as little as it can.
#pragma once

#include <span>

#include "compiler/ra/assign/state.h"

namespace aco::ra {

/// An instruction first reads and then writes. What is needed in only one phase can share with the other's.
enum class Phase : uint8_t { Reading, Writing };
inline constexpr Flags<Phase> both_phases{Phase::Reading, Phase::Writing};

/// Something that needs registers.
struct Piece {
  TempId value;
  RegClass reg_class;
  Flags<Phase> phases = both_phases;
  /// Where it may stay at no cost. None for what is new, or must leave its place.
  PhysReg current;
  /// Where it must be.
  PhysReg pin;
  /// Where it would best be, if it has no place.
  PhysReg wish;
  /// The answer.
  PhysReg reg;
};

/// Gives every piece its `reg`, and returns the banks for which it cannot. Without pins on numbered registers, that
/// happens only where the demand of a phase exceeds the bounds. There must be no linear VGPR among the pieces.
struct Shortage {
  bool sgprs = false;
  bool vgprs = false;

  explicit operator bool() const { return sgprs || vgprs; }
};
Shortage pack(std::span<Piece> pieces, const Bounds& bounds, Arena& scratch);

}  // namespace aco::ra
