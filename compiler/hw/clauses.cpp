#include "compiler/hw/clauses.h"

namespace aco {

void form_clauses(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
