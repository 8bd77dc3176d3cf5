#include "parser/versions/version.h"

#include <algorithm>

#include "compiler/syntax/keywords.h"
#include "parser/nir/header.h"

namespace aco {
namespace {

constexpr size_t npos = std::string_view::npos;

/// In the order of SoftwareStage and of HardwareStage.
constexpr std::string_view software_names[] = {"vertex_",  "tess_control_", "tess_eval_", "geometry_",  "fragment_",
                                               "compute_", "task_",         "mesh_",      "raytracing_"};
constexpr std::string_view hardware_names[] = {"ls", "hs", "es", "gs", "vs", "ngg", "fs", "cs"};
static_assert(std::size(software_names) == std::size(keywords::software_stages));
static_assert(std::size(hardware_names) == std::size(keywords::hardware_stages));

/// The first line that holds `part` outside a comment, without its indentation, or nothing.
std::string_view first_line_with(std::string_view text, std::string_view part) {
  for (size_t at = text.find(part); at != npos; at = text.find(part, text.find('\n', at))) {
    const size_t start = text.rfind('\n', at) + 1;
    const std::string_view before = text.substr(start, at - start);
    if (before_comment(before) == before) return trim(text.substr(start, text.find('\n', at) - start));
  }
  return "";
}

bool has_former_stage_line(std::string_view text) {
  const std::string_view line = first_line_with(text, keywords::stage_line);
  return line.starts_with(keywords::stage_line) && find_former_stages(trim(line.substr(keywords::stage_line.size())));
}

/// Every branch has a result or none has, so the first decides.
bool has_branch_results(std::string_view text) { return first_line_with(text, "p_branch").find("= p_branch") != npos; }

}  // namespace

MesaVersion version_of(const ShaderText& shader) {
  bool is_other = false;
  for (const Dump& dump : shader.dumps) {
    if (dump.is_machine_code() || dump.kind == DumpKind::Spirv) continue;
    if (dump.kind == DumpKind::Nir) {
      is_other |= has_former_header(dump.excerpt);
      continue;
    }
    if (has_former_stage_line(dump.excerpt.text)) return MesaVersion::Mesa22;
    // In text that may be hand-written, such a result is a mistake, which the verifier reports.
    is_other |= dump.kind != DumpKind::Bare && has_branch_results(dump.excerpt.text);
    break;
  }
  return is_other ? MesaVersion::Unknown : MesaVersion::Current;
}

bool has_former_header(Excerpt nir) { return !nir_header_field(nir, "source_sha1").empty(); }

std::optional<Stages> find_former_stages(std::string_view name) {
  if (name == "gs_copy_vs") return Stages{{}, HardwareStage::Vertex};
  Flags<SoftwareStage, uint16_t> software;
  const size_t whole = name.size();
  for (const std::string_view& part : software_names) {
    // The stages of a merged shader are in the order of the pipeline, as these are.
    if (!name.starts_with(part)) continue;
    software.set(static_cast<SoftwareStage>(&part - software_names));
    name.remove_prefix(part.size());
  }
  const std::string_view* hardware = std::ranges::find(hardware_names, name);
  if (name.size() == whole || hardware == std::end(hardware_names)) return std::nullopt;
  return Stages{software, static_cast<HardwareStage>(hardware - hardware_names)};
}

}  // namespace aco
