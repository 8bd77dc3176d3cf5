#include "compiler/codec/emit.h"

namespace aco {

void emit_binary(Program& /*program*/, PassContext& /*context*/) {}

}  // namespace aco
