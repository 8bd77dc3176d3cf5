// Needs NIR with the arguments that `complete_interface` gives it. Leaves none of the unlowered operations, and states
// the workgroup's size and LDS for tessellation and geometry. NIR that is lowered already, such as a log's, stays.
//
// It is one sweep over each shader. A class in io/ for the shader's stage writes code before the body, in place of its
// accesses, and after it. Outputs and counters are variables at first, and get their phis afterwards.
#include "compiler/nir/abi/lower_io.h"

#include "compiler/nir/abi/io/stage_io.h"
#include "compiler/nir/abi/io_state.h"
#include "compiler/nir/abi/op_set.h"
#include "compiler/nir/abi/stages.h"

namespace aco::nir {
namespace {

std::unique_ptr<StageIo> make_stage_io(IoBuilder& builder, const VertexLink* link) {
  const Shader& shader = builder.shader();
  const auto inputs = [&] { return link ? *link : link_inputs(shader, false, builder.context().diagnostics); };
  switch (shader.stage) {
  case SoftwareStage::Vertex:
  case SoftwareStage::TessEval: return make_vertex_io(builder, link);
  case SoftwareStage::TessControl: return make_tess_control_io(builder, inputs());
  case SoftwareStage::Geometry: return make_geometry_io(builder, inputs());
  case SoftwareStage::Fragment: return make_pixel_io(builder);
  default: return nullptr;
  }
}

bool lacks_ids(const Shader& shader, const Target& target) {
  return shader.stage == SoftwareStage::Mesh && !target.has(Feature::PackedLocalIds) &&
         OpSet(shader).has_any({Op::load_workgroup_id, Op::load_local_invocation_id, Op::load_global_invocation_id});
}

/// What the stage's lowering passed over, and selection has no use for either.
bool is_out_of_place(const Instruction& instruction, SoftwareStage stage, bool lowers_io) {
  if (instruction.family() == Family::Unlowered) return true;
  if (!lowers_io || !is_io_access(instruction)) return false;
  return stage != SoftwareStage::Fragment || instruction.is(Op::load_per_vertex_input);
}

void lower_shader(Program& program, Shader& shader, const VertexLink* link, bool lowers_io, PassContext& context) {
  IoBuilder builder(program, shader, context);
  const std::unique_ptr<StageIo> stage = lacks_ids(shader, program.target) ? make_mesh_ids(builder)
                                         : lowers_io                       ? make_stage_io(builder, link)
                                                                           : nullptr;
  for (Instruction* instruction : shader.body) {
    builder.visit(*instruction);
    builder.move_to_line(instruction->line);
    if (instruction->info().is_intrinsic() && stage && stage->lower(*instruction)) continue;
    Instruction* value =
        instruction->family() == Family::Unlowered ? lower_system_value(builder, *instruction) : nullptr;
    if (value) {
      builder.replace(*instruction, *value);
      continue;
    }
    if (is_out_of_place(*instruction, shader.stage, lowers_io))
      builder.error("cannot lower '{}' in this {} shader", instruction->name(), name_of(shader.stage));
    builder.append(*instruction);
  }
  builder.move_to_line(shader.line);
  if (stage) stage->finish();
  builder.finish();
  shader.has_divergence = false;
  if (lowers_io) shader.set_field(hardware_io_field, "true");
}

}  // namespace

void lower_io(Program& program, PassContext& context) {
  Module* module = module_of(program);
  if (!module) return;
  const bool lowers_io = needs_io_lowering(*module);
  bool has_work = lowers_io;
  for (const Shader& shader : module->shaders)
    has_work |= !shader.has_divergence || OpSet(shader).has_unlowered() || lacks_ids(shader, program.target);
  if (!has_work || !check_stages(program, context.diagnostics)) return;
  for (const Shader& shader : module->shaders)
    if ((lowers_io || shader.stage == SoftwareStage::Fragment) && !check_io_accesses(shader, context.diagnostics))
      return;

  std::optional<VertexLink> link;
  if (lowers_io && module->shaders.size() == 2) link = link_inputs(module->shaders[1], true, context.diagnostics);
  for (Shader& shader : module->shaders) {
    const bool has_unlowered = OpSet(shader).has_unlowered() || lacks_ids(shader, program.target);
    if (shader.stage == SoftwareStage::Fragment) lower_pixel_inputs(program, shader, context);
    if (lowers_io || has_unlowered) lower_shader(program, shader, link ? &*link : nullptr, lowers_io, context);
  }
}

}  // namespace aco::nir
