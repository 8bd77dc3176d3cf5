// The gate between NIR's text and its passes. It checks in the layers of nir_layers.h and stops after one that fails,
// so that one fault gives one message.

#include "compiler/verify/nir.h"

#include "compiler/ir/names.h"
#include "compiler/nir/abi/argument_order.h"
#include "compiler/verify/nir_handles.h"

namespace aco::nir {
namespace {

bool can_merge(SoftwareStage first, SoftwareStage second) {
  using enum SoftwareStage;
  return (first == Vertex && second == TessControl) || ((first == Vertex || first == TessEval) && second == Geometry);
}

void check_stages(const Program& program, const Module& module, Diagnostics& diagnostics) {
  const std::span<const Shader> shaders = module.shaders;
  const Location place = {shaders.empty() ? 0 : shaders.back().line};
  Flags<SoftwareStage, uint16_t> stages;
  for (const Shader& shader : shaders)
    stages.set(shader.stage);
  // A ray-tracing shader is followed by those that resume it.
  const bool is_ray_tracing = stages == decltype(stages)(SoftwareStage::RayTracing);
  if (shaders.empty() || (shaders.size() > 2 && !is_ray_tracing))
    diagnostics.error(place, "a program has one shader or two, not {}", shaders.size());
  else if (shaders.size() == 2 && !is_ray_tracing && !can_merge(shaders[0].stage, shaders[1].stage))
    diagnostics.error(place, "only VS and TCS, VS and GS, or TES and GS can be merged, in that order");
  else if (stages != program.info.software_stages)
    diagnostics.error(place, "the program's stages are not those of its shaders");
}

/// From gfx12 on, the workgroup's ids arrive in trap registers.
bool can_hold_argument(RegRange range, const Target& target) {
  constexpr RegRange trap_registers{PhysReg::sgpr(108), 4 * 16};
  if (range.first.is_vgpr()) return range.end_address() <= 4 * PhysReg::count;
  return range.end_address() <= 4U * target.chip().addressable_sgprs ||
         (target.has(Feature::WorkgroupIdsInTtmp) && trap_registers.contains(range));
}

void check_arguments(const Program& program, const Module& module, Diagnostics& diagnostics) {
  const Location place = {module.shaders.empty() ? 0 : module.shaders.front().line};
  RegSet taken;
  for (size_t position = 0; position < module.arguments.size(); ++position) {
    const Argument& argument = module.arguments[position];
    if (argument.role != Role::none && argument.reg_class != class_of(argument.role))
      diagnostics.error(place, "argument {} is {}, so it has the class {}, not {}", position, name_of(argument.role),
                        spell(class_of(argument.role)), spell(argument.reg_class));
    if (!argument.reg) continue;
    const RegRange range{argument.reg, argument.reg_class.bytes()};
    if (!can_hold_argument(range, program.target) || argument.reg.is_vgpr() != argument.reg_class.is_vgpr())
      diagnostics.error(place, "argument {} cannot be in {}", position, spell(range));
    else if (taken.intersects(range))
      diagnostics.error(place, "argument {} is in {}, and so is an earlier one", position, spell(range));
    else
      taken.add(range);
  }
}

bool check_body(const Shader& shader, const Module& module, HandleChecker& handles, PassContext& context) {
  Faults faults(shader, context.diagnostics);
  check_layout(faults, context.scratch);
  if (faults.has_any()) return false;
  for (const Instruction* instruction : shader.body)
    if (check_signature(faults, *instruction)) check_indices(faults, *instruction, module.arguments);
  if (faults.has_any()) return false;
  check_flow(faults, context.scratch);
  if (faults.has_any()) return false;
  handles.check(faults);
  if (!faults.has_any() && shader.has_divergence)
    for (const Instruction* instruction : shader.body)
      check_mark(faults, *instruction);
  return !faults.has_any();
}

void check_shader(const Shader& shader, const Module& module, PassContext& context) {
  HandleChecker handles(shader);
  for (const Shader& function : shader.functions)
    if (!check_body(function, module, handles, context)) return;
  check_body(shader, module, handles, context);
}

}  // namespace

std::string Faults::label(const Instruction& value) const {
  const std::string_view name = shader_.name_of(value);
  return name.empty() ? fmt::format("%{}", value.number) : fmt::format("%{}", name);
}

std::string_view Faults::keyword_of(const Instruction& instruction) {
  const std::string_view name = instruction.name();
  if (instruction.is(Op::end_if) || instruction.is(Op::end_loop)) return "}";
  return instruction.is_marker() || instruction.is_jump() ? name.substr(name.find('_') + 1) : name;
}

bool Faults::report(const Instruction& instruction, std::string anchor, fmt::string_view text, fmt::format_args args) {
  const unsigned count = diagnostics_.error_count() - earlier_errors_;
  if (count == error_limit) diagnostics_.error(instruction.location(), "too many errors; the rest are not shown");
  if (count < error_limit)
    diagnostics_.report(Severity::Error, instruction.location(), text, args).at(std::move(anchor));
  return false;
}

void Faults::note_definition(const Instruction& value) {
  if (diagnostics_.error_count() - earlier_errors_ <= error_limit)
    diagnostics_.note(value.location(), "it is defined here").at(label(value));
}

}  // namespace aco::nir

namespace aco {

void verify_nir(const Program& program, PassContext& context) {
  const nir::Module* module = nir::module_of(program);
  if (!module) return;
  nir::check_stages(program, *module, context.diagnostics);
  nir::check_arguments(program, *module, context.diagnostics);
  for (const nir::Shader& shader : module->shaders)
    nir::check_shader(shader, *module, context);
}

}  // namespace aco
