// Each family of chips has hazards of its own, and a function that cures them.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco::hazards {

/// gfx6 to gfx9.
void cure_gcn(Program& program, const PassContext& context);
/// gfx10 and gfx10.3.
void cure_rdna1(Program& program, const PassContext& context);
/// gfx11 and later.
void cure_rdna3(Program& program, const PassContext& context);

/// gfx11.5: lowers the wave's priority around its exports.
void set_export_priorities(Program& program, Arena& scratch);

}  // namespace aco::hazards
