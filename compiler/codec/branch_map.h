#pragma once

#include <cstdint>

#include "compiler/codec/placement.h"
#include "compiler/ir/program.h"

namespace aco {

/// A branch, with its place in the program and in the code.
struct PlacedBranch {
  Instruction* instruction;
  BlockId block;
  uint32_t index;
  /// In dwords from the start of its block to the next instruction, from which the hardware counts.
  uint32_t end;

  BlockId target() const { return instruction->branch().targets[0]; }
  /// The number that its offset field would have to hold.
  int64_t distance(const Placement& placement) const {
    return int64_t{placement.offsets[target()]} - (placement.offsets[block] + end);
  }
};

/// A program's layout as `emit` would make it. Any change to the program puts it out of date.
struct BranchMap {
  BranchMap(const Program& program, Arena& scratch);

  IdTable<BlockId, uint32_t> lengths;
  Placement placement;
  /// In program order.
  ArenaVector<PlacedBranch> branches;
};

}  // namespace aco
