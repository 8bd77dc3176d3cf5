#include "compiler/nir/abi/lower_interface.h"

#include "compiler/nir/abi/interface.h"
#include "compiler/nir/abi/lower_io.h"

namespace aco::nir {

void lower_interface(Program& program, PassContext& context) {  // TODO
  const std::span<Shader> shaders = shaders_of(program);
  if (shaders.empty() || !shaders.front().is_portable()) return;
  shaders.front().remove_field(portable_field);
  complete_interface(program, context.diagnostics, true);
  if (!context.diagnostics.has_errors()) lower_io(program, context);
}

}  // namespace aco::nir
