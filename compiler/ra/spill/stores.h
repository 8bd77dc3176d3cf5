#pragma once

#include "compiler/ra/spill/plan.h"

namespace aco::spill {

/// The moment before an instruction.
struct Point {
  BlockId block;
  uint32_t position = 0;
};

/// A value that needs a slot.
struct StoredValue {
  TempId value;
  /// From where the slot holds it. For a spilled phi that is the start of its block.
  Point store;
  ArenaVector<Point> reads;
};

/// Gives each value that is read from memory one store, which dominates those reads.
ArenaVector<StoredValue> place_stores(Plan& plan, const Dominators& dominators);

}  // namespace aco::spill
