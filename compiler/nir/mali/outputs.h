#pragma once

#include <optional>

#include "compiler/nir/transform.h"

namespace aco::nir::mali {

inline unsigned location_of(const Instruction& access) { return access.get<IoSemantics>(Index::io_semantics).location; }

/// Gives each output, or the one at `location`, a single store that starts at component 0, and no load. Where it has
/// more, its components become values and are stored at the end. An output stays as it is if some access reaches it at
/// an offset other than 0, or if its accesses have 64 bits or differ in size.
void gather_outputs(Transform& transform, std::optional<unsigned> location = std::nullopt);

}  // namespace aco::nir::mali
