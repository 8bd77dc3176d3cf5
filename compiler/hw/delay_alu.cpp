#include "compiler/hw/delay_alu.h"

namespace aco {

void insert_alu_delays(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
