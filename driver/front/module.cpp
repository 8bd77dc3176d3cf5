#include "driver/front/module.h"

#include "compiler/nir/abi/stages.h"
#include "compiler/spirv/validation.h"
#include "compiler/support/plural.h"
#include "compiler/support/spelling.h"
#include "driver/front/assembly.h"
#include "driver/front/glsl.h"
#include "parser/directives.h"

namespace aco {
namespace {

bool is_assembly(const Source& source) {
  return has_extension(source.name, ".spvasm") || looks_like_spirv_assembly({source.text});
}

/// `lines` has those of the instructions, or is empty.
bool check_module(std::span<const uint32_t> words, std::span<const uint32_t> lines, Diagnostics& diagnostics) {
  const std::optional<spirv::Fault> fault = spirv::find_fault(words);
  if (!fault) return true;
  uint32_t line = 0;
  if (fault->instruction) line = lines.empty() ? line_in_force(words, *fault->instruction) : lines[*fault->instruction];
  diagnostics.error({line}, "{}", fault->message);
  // The line of an assembly shows its instruction.
  const size_t repeated = line && !lines.empty() && !fault->details.empty() ? 1 : 0;
  for (size_t i = 0; i + repeated < fault->details.size(); ++i)
    diagnostics.note({}, "{}", fault->details[i]);
  return false;
}

/// Besides those for an execution. The other directives would contradict the shader.
constexpr std::string_view settings[] = {"gfx", "wave", "max_sgprs", "max_vgprs", "float_mode"};

bool suits_source_code(Cursor cursor) {
  return at_scenario_directive(cursor) || (cursor.accept('.') && cursor.accept_one_of(settings));
}

/// A comment may start with a swizzle or an extension, so a short word is a misspelling only beside true directives.
void warn_if_meant_as_directive(Cursor cursor, bool has_directives, Diagnostics& diagnostics) {
  constexpr size_t longest_swizzle = 4;
  const Location place = cursor.location();
  const bool is_known = at_known_directive(cursor);
  cursor.advance();
  const std::string_view word = cursor.peek_word();
  if (is_known) {
    diagnostics.warning(place, "'.{}' is ignored in source code", word);
    return;
  }
  NearestName nearest(word);
  for (const Words names : {Words(settings), scenario_directives()})
    for (const std::string_view name : names)
      nearest.consider(name);
  if (!nearest.suggestion().empty() && (has_directives || word.size() > longest_swizzle))
    diagnostics.warning(place, "the unknown directive '{}' is ignored{}", word, nearest.suggestion());
}

Header read_comments(const Dump& dump, ShaderInfo& info, Diagnostics& diagnostics) {
  const std::string_view opening = looks_like_spirv_assembly(dump.excerpt) ? ";" : "//";
  Header header{.has_stage = true, .has_float_mode = true, .is_portable = true};
  bool has_directives = false;
  std::vector<Cursor> others;
  for (Excerpt rest = dump.excerpt; !rest.empty();) {
    Cursor cursor = rest.take_line(diagnostics);
    const size_t comment = cursor.rest().find(opening);
    if (comment == std::string_view::npos) continue;
    cursor.advance(comment + opening.size());
    cursor.skip_spaces();
    if (suits_source_code(cursor)) {
      read_directive(cursor, header, info);
      has_directives = true;
    } else if (cursor.peek() == '.') {
      others.push_back(cursor);
    }
  }
  for (const Cursor& other : others)
    warn_if_meant_as_directive(other, has_directives, diagnostics);
  return header;
}

}  // namespace

bool is_source_code(const Source& source, const SourceOptions& options) {
  if (is_spirv(source)) return true;
  if (is_binary(source)) return false;
  return !glsl_stage_in(source.name).empty() || has_extension(source.name, ".glsl") ||
         source.text.starts_with("#version") || (!options.stage.empty() && source.name == standard_input_name) ||
         is_assembly(source);
}

std::vector<uint32_t> make_module(Source& source, Excerpt part, const SourceOptions& options,
                                  Diagnostics& diagnostics) {
  LineNumbering numbering(source, part.first_line);
  Assembly module;
  if (is_spirv(source)) {
    module.words = spirv::words_of(source.text);
    if (source.text.size() % sizeof(uint32_t))
      diagnostics.error({}, "the module is cut off within word {}: it has {}", module.words.size(),
                        counted(source.text.size(), "byte"));
  } else if (is_assembly(source)) {
    module = assemble_spirv(part, diagnostics);
  } else if (const std::string_view stage = glsl_stage_in(source.name); !stage.empty() || !options.stage.empty()) {
    module.words =
        compile_glsl(part.text, source.name, stage.empty() ? options.stage : stage, options, numbering, diagnostics);
  } else {
    diagnostics.error({}, "this is GLSL, but its name tells no stage; give --stage=comp, vert or frag");
  }
  if (diagnostics.has_errors()) return {};

  const bool has_lines = numbering.renumber(module.words);
  if (!check_module(module.words, module.lines, diagnostics)) return {};
  return has_lines || module.lines.empty() ? std::move(module.words) : with_lines(module.words, module.lines);
}

ShaderText shader_of_module(std::span<const uint32_t> words, Excerpt part, const SourceOptions& options) {
  constexpr std::pair<std::string_view, std::string_view> short_names[] = {
      {"compute", "CS"}, {"vertex", "VS"}, {"fragment", "FS"}};
  Dump dump{.kind = DumpKind::Spirv, .excerpt = part, .words = words};
  const std::vector<spirv::EntryPoint> entries = spirv::entry_points(words);
  for (const spirv::EntryPoint& entry : entries)
    for (const auto& [stage, short_name] : short_names)
      if (entry.stage == stage && (entries.size() == 1 || entry.name == options.entry)) dump.stage = short_name;
  return {{dump}};
}

Header read_module_header(const Dump& dump, Diagnostics& diagnostics) {
  ShaderInfo unused;
  return read_comments(dump, unused, diagnostics);
}

std::optional<Program> load_module(const Dump& dump, const SourceOptions& options, Target target,
                                   Diagnostics& diagnostics) {
  std::optional<Program> program =
      spirv::translate(dump.words, {options.entry, options.specializations}, target, diagnostics);
  Diagnostics reported_with_header;
  if (program) read_comments(dump, program->info, reported_with_header);
  return program;
}

void apply_pipeline_state(Program& program, const SourceOptions& options) {
  for (nir::Shader& shader : nir::shaders_of(program)) {
    if (!shader.is_portable()) continue;
    if (shader.stage == SoftwareStage::Fragment && options.color_formats)
      shader.set_field("color_formats", fmt::format("{:#x}", *options.color_formats));
    if (shader.stage == SoftwareStage::Vertex && !nir::next_stage_of(shader) && options.avoids_ngg &&
        program.target.has(Feature::LegacyGeometry)) {
      program.info.hardware_stage = HardwareStage::Vertex;
      program.info.wgp_mode = false;
    }
  }
}

}  // namespace aco
