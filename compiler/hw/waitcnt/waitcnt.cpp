#include "compiler/hw/waitcnt/waitcnt.h"

namespace aco {

void insert_waits(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
