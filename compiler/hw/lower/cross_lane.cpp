#include "compiler/hw/lower/cross_lane.h"

namespace aco {

void lower_cross_lane(Builder& /*builder*/, const Instruction& instruction, Diagnostics& diagnostics) {
  diagnostics.error(instruction.location(), "this cross-lane instruction cannot be lowered");
}

}  // namespace aco
