#include "compiler/ra/ssa_elimination.h"

namespace aco {

void eliminate_ssa(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
