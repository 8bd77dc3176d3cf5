#include "compiler/hw/lower/lower.h"

namespace aco {

void lower_to_hardware(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
