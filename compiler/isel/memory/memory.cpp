#include "compiler/isel/families.h"

namespace aco::isel {

bool select_memory(Selector& /*selector*/, const nir::Instruction& /*instruction*/) { return false; }

}  // namespace aco::isel
