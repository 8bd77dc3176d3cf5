#pragma once

#include <cstdint>

#include "compiler/codec/branch_map.h"

namespace aco {

/// A place where new blocks can go: before the instruction at `index`, or for index 0 before the whole block.
struct IslandSite {
  BlockId block;
  uint32_t index;
  /// In dwords from the start of the code.
  uint32_t offset;
};

/// Places all through the code, in order, at most `spacing` dwords apart and at least three quarters of that. Each is
/// the one in its stretch where an interruption costs least.
ArenaVector<IslandSite> choose_island_sites(const Program& program, const BranchMap& map, uint32_t spacing,
                                            Arena& scratch);

}  // namespace aco
