#pragma once

#include "compiler/part/description.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// Selection can build every description that passes.
void verify_part(const Program& program, const part::Description& description, Diagnostics& diagnostics);

}  // namespace aco
