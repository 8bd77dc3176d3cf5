// Needs NIR or the description of a shader part, and leaves the Selected form.
//
// It goes through NIR once, in order. `Banks` first decides which values are in SGPRs; `body.cpp` handles control flow
// and phis, and each family of operations has a folder. `stage` adds what the hardware's stage needs around the bodies.
#include "compiler/isel/select.h"

#include "compiler/isel/parts/parts.h"
#include "compiler/isel/stage/stage.h"
#include "compiler/nir/setup/prepare.h"
#include "compiler/verify/flow_limits.h"

namespace aco {

void select_instructions(Program& program, PassContext& context) {
  if (const nir::Module* module = nir::module_of(program)) {
    nir::prepare_for_selection(program, context);
    isel::Selector selector(program, *module, context);
    isel::select_stage(selector);
    if (!context.diagnostics.has_errors()) check_flow_limits(program, context);
  } else if (const part::Description* description = part::description_of(program)) {
    isel::select_part(program, *description, context);
  }
  program.input.reset();
}

}  // namespace aco
