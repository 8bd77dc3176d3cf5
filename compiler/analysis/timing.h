// How long instructions take. The figures are estimates, taken from compilers and not from silicon.
#pragma once

#include <cstdint>

#include "compiler/ir/instruction.h"

namespace aco {

/// The parts of a SIMD that instructions of different waves compete for.
enum class Unit : uint8_t { None, Valu, Trans, Scalar, Branch, Lds, Vmem, Export };
inline constexpr unsigned unit_count = 8;

struct Timing {
  Unit unit = Unit::None;
  /// Cycles for which it keeps its unit from other instructions.
  uint16_t busy = 0;
  /// Cycles until the same wave can issue again.
  uint16_t issue = 0;
  /// Cycles until its results can be read, or a memory access or export is complete.
  uint16_t latency = 0;
};

Timing timing_of(const Instruction& instruction, const Target& target);

}  // namespace aco
