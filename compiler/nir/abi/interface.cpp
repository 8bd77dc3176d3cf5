#include "compiler/nir/abi/interface.h"

namespace aco::nir {

void complete_interface(Program& /*program*/, Diagnostics& /*diagnostics*/, bool /*has_hardware_stage*/) {}

}  // namespace aco::nir
