#pragma once

#include <cstdint>

#include "compiler/wave/exec/structure.h"
#include "compiler/wave/exec/survey.h"

namespace aco {

/// When helper lanes run: from the start of the program to one place in it, if at all.
struct QuadPlan {
  bool runs_helpers = false;
  /// Whether they must ever be turned off. If not, they run to the end: the hardware ignores what they export.
  bool needs_exact = false;
  /// They stop for good before this instruction of this top-level block, if there is such a place. An index of 0 stands
  /// for the block's start.
  BlockId end_block;
  uint32_t end_index = 0;
};

QuadPlan plan_quads(const Program& program, const LaneSurvey& survey, const DivergentStructure& structure,
                    Arena& scratch);

}  // namespace aco
