// Rebuilds a body with other control flow. nir-dead-flow and nir-unroll decide what changes, and this does the work.
#pragma once

#include "compiler/nir/structure.h"

namespace aco::nir {

/// What becomes of an if or a loop.
enum class Shape : uint8_t {
  Same,
  Nothing,  ///< It goes. No value may come from it.

  Then,           ///< Only this arm's code stays.
  Else,           ///< Likewise.
  Swapped,        ///< The arms change places, and the condition is negated.
  Unnested,       ///< One arm never reaches its end, and the other's code moves after the if.
  JoinedBreaks,   ///< Both arms end in a break, which moves after the if.
  FusedWithNext,  ///< The code up to the end of the next if is copied into both arms.

  NoContinues,  ///< Ifs skip the rest of the body instead.
  Unrolled,     ///< Copies of the body replace the loop, and ifs its breaks. It must have no continue.
};

struct Reshaping {
  Shape shape = Shape::Same;
  /// If fused: what the next if becomes at the end of each arm.
  Shape next[2] = {};
  /// If unrolled: how often the back edge is taken, and the first block of the arm that then leaves the loop, if any.
  uint32_t repeats = 0;
  BlockId exit_arm;
  /// An earlier iteration may take that arm too.
  bool may_leave_early = false;
};

/// For the first block of each if and loop.
using FlowPlan = IdTable<BlockId, Reshaping>;

/// Carries out a plan, and drops the code that nothing reaches. Every instruction runs with the lanes that it had.
/// It leaves unused phis and constants behind.
void reshape(Shader& shader, const Structure& structure, FlowPlan plan, Arena& scratch);

/// For each value, the last position in the body that reads it. A phi reads at the end of each predecessor.
IdTable<ValueId, uint32_t> find_last_reads(const Shader& shader, const Structure& structure, Arena& scratch);

}  // namespace aco::nir
