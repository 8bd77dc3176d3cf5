#pragma once

#include "compiler/wave/phis/editor.h"

namespace aco::phis {

/// The value that lanes bring to a phi from one logical predecessor.
struct Arrival {
  BlockId block;
  Operand value;
};

/// A logical phi of SGPRs in a block where the two CFGs differ.
struct DivergentPhi {
  const Block& block;
  const Instruction& instruction;
  /// Those that are defined and that the wave can reach, in program order.
  std::span<const Arrival> arrivals;
  /// The last block that the wave runs before any lane can be waiting for the phi. None if there are several.
  BlockId scope;
};

}  // namespace aco::phis
