// The registers that the text and the encodings ask for, and which of those requests cannot be met.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco::ra {

/// Hand-written code may pass a value through one of these with no temporary, where the allocator does not see it.
enum class BareRead : uint8_t { Vcc, M0, Scc };
using BareReads = Flags<BareRead>;

/// Puts the encodings' needs on the operands, and reports the requests that no allocation can meet.
BareReads prepare_requests(Program& program, Diagnostics& diagnostics);

/// After allocation, reports the bare reads whose register a temporary has taken since a bare write in their block.
void check_bare_reads(const Program& program, Diagnostics& diagnostics);

}  // namespace aco::ra
