#include "compiler/hw/hazards/nops.h"

namespace aco {

void cure_hazards(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
