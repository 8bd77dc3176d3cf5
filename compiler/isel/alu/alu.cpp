#include "compiler/isel/families.h"

namespace aco::isel {

bool select_alu(Selector& /*selector*/, const nir::Instruction& /*instruction*/) { return false; }
bool has_scalar_form(const nir::Instruction& /*instruction*/, const Target& /*target*/) { return false; }
}  // namespace aco::isel
