#include "compiler/hw/lower/branches.h"

namespace aco {

void lower_branches(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
