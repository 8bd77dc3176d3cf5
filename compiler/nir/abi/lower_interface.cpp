// nir-lower-interface: applies the ABI of docs/abi.md to portable NIR, whose functions and variables must be gone.
// It leaves what `nir-lower-io` leaves, so that the optimiser can clean up after both.
#include "compiler/nir/abi/lower_interface.h"

#include <algorithm>

#include "compiler/nir/abi/addresses.h"
#include "compiler/nir/abi/argument_order.h"
#include "compiler/nir/abi/descriptors.h"
#include "compiler/nir/abi/interface.h"
#include "compiler/nir/abi/io_state.h"
#include "compiler/nir/abi/layout.h"
#include "compiler/nir/abi/lower_io.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/nir/abi/stages.h"
#include "compiler/nir/abi/varyings.h"
#include "compiler/nir/lower/textures.h"

namespace aco::nir {
namespace {

bool has_abi(const Shader& shader) {
  return shader.stage == SoftwareStage::Compute || shader.stage == SoftwareStage::Fragment ||
         (shader.stage == SoftwareStage::Vertex && !next_stage_of(shader));
}

bool check_shaders(const Module& module, Diagnostics& diagnostics) {
  for (const Shader& shader : module.shaders) {
    if (!has_abi(shader)) {
      diagnostics.error({shader.line}, "the ABI has no place for this {} shader: write it without '{}'",
                        name_of(shader.stage), portable_field);
      return false;
    }
    if (!shader.functions.empty()) {
      diagnostics.error({shader.line}, "the shader still has functions: run nir-inline first");
      return false;
    }
  }
  return true;
}

/// The hardware cannot do without them, even if the shader can.
void ensure_barycentrics(Module& module) {
  if (std::ranges::none_of(module.arguments, [](const Argument& each) { return each.reg_class.is_vgpr(); }))
    module.arguments.push_back({class_of(Role::persp_center), PhysReg::vgpr(0), Role::persp_center});
}

}  // namespace

void lower_interface(Program& program, PassContext& context) {
  Module* module = module_of(program);
  if (!module || module->shaders.empty() || !module->shaders.front().is_portable()) return;
  if (!check_stages(program, context.diagnostics) || !check_shaders(*module, context.diagnostics)) return;
  Shader& shader = module->shaders.front();
  const OpSet ops(shader);
  if (module->arguments.empty())
    module->arguments =
        abi::arguments_of(program.info.hardware_stage, program.target, 0, ops.has(Op::begin_invocation_interlock));

  Transform transform(program, shader, context);
  lower_descriptors(transform);
  lower_addresses(transform);
  if (shader.stage != SoftwareStage::Compute) {
    place_varyings(transform);
    if (!ops.has_export()) shader.set_field(hardware_io_field, "false");
  }
  shader.remove_field(portable_field);
  shader.remove_field(textures_lowered_field);
  if (context.diagnostics.has_errors()) return;

  complete_interface(program, context.diagnostics, true);
  if (shader.stage == SoftwareStage::Fragment) ensure_barycentrics(*module);
  if (!context.diagnostics.has_errors()) lower_io(program, context);
}

}  // namespace aco::nir
