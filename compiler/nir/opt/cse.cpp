#include "compiler/nir/opt/optimizations.h"

namespace aco::nir {

void merge_equal_values(Transform& /*transform*/) {}  // TODO

}  // namespace aco::nir
