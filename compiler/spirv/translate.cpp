#include "compiler/spirv/translate.h"

#include <algorithm>

#include "compiler/nir/abi/interface.h"
#include "compiler/spirv/capabilities.h"
#include "compiler/spirv/entry.h"
#include "compiler/spirv/globals.h"
#include "compiler/syntax/nir_keywords.h"

namespace aco::spirv {
namespace {

using spv::ExecutionModel;

std::string_view stage_name(const Instruction& entry) {
  switch (entry.as<ExecutionModel>(1)) {
  case ExecutionModel::Vertex: return "vertex";
  case ExecutionModel::TessellationControl: return "tessellation control";
  case ExecutionModel::TessellationEvaluation: return "tessellation evaluation";
  case ExecutionModel::Geometry: return "geometry";
  case ExecutionModel::Fragment: return "fragment";
  case ExecutionModel::GLCompute: return "compute";
  case ExecutionModel::Kernel: return "kernel";
  case ExecutionModel::TaskNV:
  case ExecutionModel::TaskEXT: return "task";
  case ExecutionModel::MeshNV:
  case ExecutionModel::MeshEXT: return "mesh";
  case ExecutionModel::RayGenerationKHR: return "ray generation";
  case ExecutionModel::IntersectionKHR: return "intersection";
  case ExecutionModel::AnyHitKHR: return "any-hit";
  case ExecutionModel::ClosestHitKHR: return "closest-hit";
  case ExecutionModel::MissKHR: return "miss";
  case ExecutionModel::CallableKHR: return "callable";
  default: return "unknown";
  }
}

SoftwareStage stage_of(const Instruction& entry) {
  switch (entry.as<ExecutionModel>(1)) {
  case ExecutionModel::Vertex: return SoftwareStage::Vertex;
  case ExecutionModel::Fragment: return SoftwareStage::Fragment;
  case ExecutionModel::GLCompute: return SoftwareStage::Compute;
  default: refuse("{} shaders cannot be compiled from SPIR-V or GLSL, but their NIR is accepted", stage_name(entry));
  }
}

const Instruction& find_entry(const Module& module, std::string_view name) {
  std::vector<const Instruction*> matches;
  std::string all;
  for (const Instruction& entry : module.globals) {
    if (!entry.is(spv::Op::OpEntryPoint)) continue;
    if (name.empty() || entry.string_at(3) == name) matches.push_back(&entry);
    all += fmt::format("{}'{}' ({})", all.empty() ? "" : ", ", entry.string_at(3), stage_name(entry));
  }
  if (matches.size() == 1) return *matches[0];
  if (all.empty()) refuse("the module has no entry point");
  if (matches.empty()) refuse("there is no entry point '{}'; the module has {}", name, all);
  if (name.empty()) refuse("name one of the module's entry points: {}", all);
  refuse("several entry points are called '{}'; the module has {}", name, all);
}

void check_capabilities(const Module& module) {
  for (const Instruction& instruction : module.globals)
    if (instruction.is(spv::Op::OpCapability) && !is_supported(instruction.as<spv::Capability>(1)))
      refuse("shaders with the capability {} cannot be compiled from SPIR-V or GLSL, but their NIR is accepted",
             instruction.spell_operand());
}

/// `current` follows the instruction that is being translated.
Program translate_module(const Module& module, const Request& request, Target target, const Instruction*& current) {
  const Instruction& entry = find_entry(module, request.entry);
  const SoftwareStage stage = stage_of(entry);
  check_capabilities(module);

  Program program(target);
  program.form = Form::Input;
  program.input = std::make_unique<nir::Module>();
  nir::Shader& shader = nir::module_of(program)->add_shader(stage);
  shader.set_field("shader", nir::keywords::stages[static_cast<size_t>(stage)]);
  shader.set_field(nir::portable_field, "true");

  nir::Module constants;
  Translation translation(module, program, shader, current);
  declare_globals(translation, constants.add_shader(stage), request.specializations);
  translate_entry(translation, entry);
  nir::complete_stage(program);
  return program;
}

}  // namespace

std::vector<EntryPoint> entry_points(std::span<const uint32_t> words) try {
  std::vector<EntryPoint> entries;
  for (const Instruction& entry : Module(words).globals)
    if (entry.is(spv::Op::OpEntryPoint)) entries.push_back({entry.string_at(3), stage_name(entry)});
  return entries;
} catch (const Refusal&) {
  return {};
}

std::optional<Program> translate(std::span<const uint32_t> words, const Request& request, Target target,
                                 Diagnostics& diagnostics) {
  std::optional<Module> module;
  const Instruction* current = nullptr;
  try {
    return translate_module(module.emplace(words), request, target, current);
  } catch (const Refusal& refusal) {
    if (current && current->line == 0)
      diagnostics.error({}, "{} at word {}: {}", current->name(), current->offset, refusal.message);
    else
      diagnostics.error({current ? current->line : 0}, "{}", refusal.message);
    return std::nullopt;
  }
}

}  // namespace aco::spirv
