#pragma once

#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// What every pass and verifier gets beside the program.
struct PassContext {
  /// A pass fails by reporting an error here. The runner then stops.
  Diagnostics& diagnostics;
  /// Memory for side tables. It is reset after each pass, and reused from one shader to the next.
  Arena& scratch;
};

}  // namespace aco
