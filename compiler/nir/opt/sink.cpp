#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void sink_values(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
