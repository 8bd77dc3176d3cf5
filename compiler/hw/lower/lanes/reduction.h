#pragma once

#include "compiler/hw/lower/lanes/lane_builder.h"
#include "compiler/hw/lower/lanes/provisions.h"

namespace aco {

/// Lowers p_reduce, p_inclusive_scan or p_exclusive_scan.
void lower_reduction(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction);

}  // namespace aco
