#include "compiler/hw/layout/layout.h"

namespace aco {

void lay_out(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
