#pragma once

#include "compiler/codec/branch_map.h"

namespace aco {

/// The most dwords that a branch can go forward. Backward it is one more.
inline constexpr int64_t branch_reach = INT16_MAX;

/// The first branch whose distance does not fit its offset field, or null.
const PlacedBranch* find_branch_out_of_reach(const BranchMap& map);

/// Leads long branches to their targets in hops. The new code can shift padding enough to put other branches out of
/// reach; each further `attempt`, counted from 0, leaves more room for that. Returns false, with nothing changed, if
/// there is no room for all the hops.
bool chain_far_branches(Program& program, const BranchMap& map, unsigned attempt, Arena& scratch);

}  // namespace aco
