#include "compiler/nir/abi/stages.h"

#include <algorithm>

namespace aco::nir {
namespace {

using enum SoftwareStage;
using Hardware = HardwareStage;

constexpr std::string_view software_names[] = {
    "vertex", "tessellation control", "tessellation evaluation", "geometry", "fragment", "compute", "task",
    "mesh",   "ray-tracing"};
constexpr std::string_view hardware_names[] = {"LS", "HS", "ES", "legacy GS", "VS", "NGG", "PS", "CS"};

struct Placement {
  SoftwareStage software;
  HardwareStage hardware;
  Level first;
  Level last;
};

/// On their own or merged with the next.
constexpr Placement placements[] = {
    {Vertex, Hardware::Local, Level::Gfx6, Level::Gfx8},
    {Vertex, Hardware::Hull, Level::Gfx9, Level::Gfx12},
    {Vertex, Hardware::Export, Level::Gfx6, Level::Gfx8},
    {Vertex, Hardware::LegacyGeometry, Level::Gfx9, Level::Gfx10_3},
    {Vertex, Hardware::Vertex, Level::Gfx6, Level::Gfx10_3},
    {Vertex, Hardware::NextGenGeometry, Level::Gfx10, Level::Gfx12},
    {TessControl, Hardware::Hull, Level::Gfx6, Level::Gfx12},
    {TessEval, Hardware::Export, Level::Gfx6, Level::Gfx8},
    {TessEval, Hardware::LegacyGeometry, Level::Gfx9, Level::Gfx10_3},
    {TessEval, Hardware::Vertex, Level::Gfx6, Level::Gfx10_3},
    {TessEval, Hardware::NextGenGeometry, Level::Gfx10, Level::Gfx12},
    {Geometry, Hardware::LegacyGeometry, Level::Gfx6, Level::Gfx10_3},
    {Geometry, Hardware::NextGenGeometry, Level::Gfx10, Level::Gfx12},
    {Fragment, Hardware::Pixel, Level::Gfx6, Level::Gfx12},
    {Compute, Hardware::Compute, Level::Gfx6, Level::Gfx12},
    {Task, Hardware::Compute, Level::Gfx10_3, Level::Gfx12},
    {Mesh, Hardware::NextGenGeometry, Level::Gfx10_3, Level::Gfx12},
    {RayTracing, Hardware::Compute, Level::Gfx6, Level::Gfx12},
};

bool can_run(SoftwareStage software, HardwareStage hardware, Level level) {
  return std::ranges::any_of(placements, [&](const Placement& row) {
    return row.software == software && row.hardware == hardware && row.first <= level && level <= row.last;
  });
}

bool makes_vertices(SoftwareStage stage) { return stage == Vertex || stage == TessEval; }

bool check_sequence(const Module& module, const Target& target, Diagnostics& diagnostics) {
  for (size_t i = 1; i < module.shaders.size(); ++i) {
    const SoftwareStage before = module.shaders[i - 1].stage;
    const Shader& shader = module.shaders[i];
    if (before == RayTracing && shader.stage == RayTracing) continue;
    if (shader.stage == TessControl ? before != Vertex : shader.stage != Geometry || !makes_vertices(before)) {
      diagnostics.error({shader.line}, "a {} shader cannot follow a {} shader in one program", name_of(shader.stage),
                        name_of(before));
      return false;
    }
    if (!target.has(Feature::MergedStages)) {
      diagnostics.error({shader.line}, "{} does not merge stages: compile the {} and the {} shader apart",
                        short_name_of(target.chip()), name_of(before), name_of(shader.stage));
      return false;
    }
  }
  return true;
}

}  // namespace

std::string_view name_of(SoftwareStage stage) { return software_names[static_cast<unsigned>(stage)]; }

bool is_merged(HardwareStage stage, const Target& target) {
  return stage == Hardware::NextGenGeometry ||
         (target.has(Feature::MergedStages) && (stage == Hardware::Hull || stage == Hardware::LegacyGeometry));
}

bool prefers_wgp_mode(const ShaderInfo& info, Level level) {
  if (info.hardware_stage == Hardware::Compute || info.hardware_stage == Hardware::Hull) return true;
  if (level == Level::Gfx10) return info.hardware_stage == Hardware::NextGenGeometry;
  return info.software_stages.has(Geometry);
}

std::optional<SoftwareStage> next_stage_of(const Shader& shader) {
  const std::string_view name = shader.field("next_stage");
  if (name == "TCS" || name == "MESA_SHADER_TESS_CTRL") return TessControl;
  if (name == "GS" || name == "MESA_SHADER_GEOMETRY") return Geometry;
  return std::nullopt;
}

bool is_first_half(const Module& module, const ShaderInfo& info, const Target& target) {
  const Shader& last = module.shaders.back();
  if (!is_merged(info.hardware_stage, target) || !makes_vertices(last.stage)) return false;
  return info.hardware_stage != Hardware::NextGenGeometry || next_stage_of(last) == Geometry ||
         module.find_argument(Role::next_stage_pc);
}

bool is_second_half(const Module& module, const ShaderInfo& info, const Target& target) {
  const SoftwareStage first = module.shaders.front().stage;
  return is_merged(info.hardware_stage, target) && (first == TessControl || first == Geometry);
}

HardwareStage choose_hardware_stage(const Module& module, const Target& target) {
  const Shader& last = module.shaders.back();
  const bool has_ngg = target.has(Feature::PrimitiveExport);
  const SoftwareStage stage = makes_vertices(last.stage) ? next_stage_of(last).value_or(last.stage) : last.stage;
  const bool stands_before = stage != last.stage && !target.has(Feature::MergedStages);
  switch (stage) {
  case Vertex:
  case TessEval: return has_ngg ? Hardware::NextGenGeometry : Hardware::Vertex;
  case TessControl: return stands_before ? Hardware::Local : Hardware::Hull;
  case Geometry:
    return stands_before ? Hardware::Export : has_ngg ? Hardware::NextGenGeometry : Hardware::LegacyGeometry;
  case Fragment: return Hardware::Pixel;
  case Mesh: return Hardware::NextGenGeometry;
  default: return Hardware::Compute;
  }
}

bool check_stages(const Program& program, Diagnostics& diagnostics) {
  const Module& module = *module_of(program);
  const HardwareStage hardware = program.info.hardware_stage;
  if (!check_sequence(module, program.target, diagnostics)) return false;
  for (const Shader& shader : module.shaders) {
    if (can_run(shader.stage, hardware, program.target.level())) continue;
    const std::string_view chip = short_name_of(program.target.chip());
    const bool has_stage = std::ranges::any_of(
        placements, [&](const Placement& row) { return can_run(shader.stage, row.hardware, program.target.level()); });
    if (has_stage)
      diagnostics.error({shader.line}, "{} cannot run a {} shader as {}", chip, name_of(shader.stage),
                        hardware_names[static_cast<unsigned>(hardware)]);
    else
      diagnostics.error({shader.line}, "{} has no {} shaders", chip, name_of(shader.stage));
    return false;
  }
  return true;
}

}  // namespace aco::nir
