#include "compiler/verify/verify.h"

namespace aco {

void verify_program(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
