// Permutes in which each lane names the lane that it reads, for waves that one ds_bpermute_b32 cannot serve.
#pragma once

#include "compiler/hw/lower/lanes/lane_builder.h"
#include "compiler/hw/lower/lanes/provisions.h"

namespace aco {

/// `result, saved exec, vcc = p_bpermute_readlane lane, data`, for chips with no ds_bpermute_b32.
void lower_permute_by_readlane(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction);

/// `result, saved exec, scc = p_bpermute_shared_vgpr 4 * lane, data, same half`. The mask has the lanes that read
/// their own half of the wave. The first of these in a program gives it shared VGPRs.
void lower_permute_by_shared_vgprs(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction,
                                   Program& program);

/// `result, saved exec, scc = p_bpermute_permlane temporary, 4 * lane, data, same half`.
void lower_permute_by_permlane(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction);

}  // namespace aco
