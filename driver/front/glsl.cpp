#include "driver/front/glsl.h"

#include <algorithm>
#include <charconv>
#include <deque>
#include <filesystem>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "compiler/support/spelling.h"
#include "driver/front/glsl_limits.h"
#include "driver/input/lines.h"
#include "driver/input/source_reader.h"

namespace aco {
namespace {

constexpr size_t npos = std::string_view::npos;
/// glslang gives the preamble the number of the string before the first.
constexpr std::string_view preamble_place = "-1:";

struct GlslStage {
  std::string_view extension;
  std::string_view name;
  /// None if the stage is not read.
  std::optional<EShLanguage> language;
};

constexpr GlslStage glsl_stages[] = {
    {"comp", "compute", EShLangCompute},
    {"vert", "vertex", EShLangVertex},
    {"frag", "fragment", EShLangFragment},
    {"tesc", "tessellation control"},
    {"tese", "tessellation evaluation"},
    {"geom", "geometry"},
    {"task", "task"},
    {"mesh", "mesh"},
    {"rgen", "ray generation"},
    {"rint", "intersection"},
    {"rahit", "any-hit"},
    {"rchit", "closest-hit"},
    {"rmiss", "miss"},
    {"rcall", "callable"},
};

/// Looks for `"name"` beside the file that includes it and then, as for `<name>`, in the folders of the options.
class FileIncluder final : public glslang::TShader::Includer {
public:
  FileIncluder(const SourceOptions& options, LineNumbering& lines, GlslLimits& limits)
      : options_(options), lines_(lines), limits_(limits) {}

  IncludeResult* includeLocal(const char* name, const char* includer, size_t depth) override {
    return open(std::filesystem::path(includer).parent_path() / name, depth);
  }

  /// glslang also calls this when `includeLocal` has failed. A result without a name holds the reason.
  IncludeResult* includeSystem(const char* name, const char* /*includer*/, size_t depth) override {
    for (const std::string& folder : options_.include_folders)
      if (IncludeResult* result = open(std::filesystem::path(folder) / name, depth)) return result;
    const std::string_view reason = !options_.may_include ? "no files are read"
                                    : !excess_.empty()    ? std::string_view(excess_)
                                    : is_too_deep_        ? "files include each other without end"
                                                          : "no readable file is found";
    return &results_.emplace_back("", reason.data(), reason.size(), nullptr);
  }

  void releaseInclude(IncludeResult* /*result*/) override {}

private:
  static constexpr size_t deepest = 64;

  IncludeResult* open(const std::filesystem::path& path, size_t depth) {
    is_too_deep_ |= depth > deepest;
    std::error_code error;
    if (!options_.may_include || is_too_deep_ || !excess_.empty() || !std::filesystem::is_regular_file(path, error))
      return nullptr;
    std::string& text = texts_.emplace_back();
    if (read_text(path == "-" ? "./-" : path.string(), text)) return nullptr;
    if (const std::optional<GlslLimits::Excess> excess = limits_.check(text)) {
      excess_ = fmt::format("at its line {}, {}", excess->line, excess->message);
      return nullptr;
    }
    lines_.file_named(path.string()).text = text;
    return &results_.emplace_back(path.string(), text.data(), text.size(), nullptr);
  }

  const SourceOptions& options_;
  LineNumbering& lines_;
  GlslLimits& limits_;
  std::string excess_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
  bool is_too_deep_ = false;
};

std::string preamble_for(const SourceOptions& options) {
  std::string text = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const std::string_view macro : options.macros) {
    const size_t equals = macro.find('=');
    text += fmt::format("#define {} {}\n", macro.substr(0, equals), equals == npos ? "1" : macro.substr(equals + 1));
  }
  // An error at the end of the last macro is placed on the next line.
  return text + "\n\n";
}

/// Takes "FILE:LINE: " off a message.
uint32_t take_place(std::string_view& message, LineNumbering& lines) {
  for (size_t colon = message.find(':'); colon != npos; colon = message.find(':', colon + 1)) {
    uint32_t line = 0;
    const auto [end, error] = std::from_chars(message.data() + colon + 1, message.data() + message.size(), line);
    const std::string_view rest = message.substr(end - message.data());
    if (error != std::errc() || !rest.starts_with(": ")) continue;
    const uint32_t number = message.starts_with(preamble_place) ? 0 : lines.number(message.substr(0, colon), line);
    message = rest.substr(2);
    return number;
  }
  return 0;
}

/// The log has lines such as "ERROR: blur.comp:7: 'x' : undeclared identifier".
void report_log(std::string_view log, LineNumbering& lines, Diagnostics& diagnostics) {
  for (std::string_view message : lines_of(log)) {
    const size_t colon = message.find(": ");
    if (colon == npos || message.ends_with("No code generated.")) continue;
    const Severity severity = message.starts_with("WARNING") ? Severity::Warning : Severity::Error;
    if (severity == Severity::Error && !message.substr(0, colon).ends_with("ERROR")) continue;
    message = trim(message.substr(colon + 2));
    const bool is_in_preamble = message.starts_with(preamble_place);
    Diagnostic diagnostic{severity, {take_place(message, lines)}};
    if (const size_t end = message.find("' : ", 1); message.starts_with('\'') && end != npos) {
      diagnostic.anchor = message.substr(1, end - 1);
      message = trim(message.substr(end + 4));
    }
    if (message == "compilation terminated" && diagnostics.has_errors()) continue;
    // That is its parser's stack, whose size is fixed.
    if (message == "memory exhausted") message = "statements or operators nest too deeply here";
    diagnostic.message = diagnostic.anchor.empty() ? message : fmt::format("'{}': {}", diagnostic.anchor, message);
    if (is_in_preamble) diagnostic.message.insert(0, "in a macro that the options define: ");
    diagnostics.add(std::move(diagnostic));
  }
}

std::vector<uint32_t> generate(const glslang::TIntermediate& tree, Diagnostics& diagnostics) {
  std::vector<uint32_t> words;
  spv::SpvBuildLogger logger;
  glslang::SpvOptions options;
  options.generateDebugInfo = true;
  glslang::GlslangToSpv(tree, words, &logger, &options);
  const std::string log = logger.getAllMessages();
  for (const std::string_view message : lines_of(log))
    diagnostics.add({message.starts_with("warning") ? Severity::Warning : Severity::Error,
                     {},
                     fmt::format("glslang: {}", message)});
  return words;
}

}  // namespace

bool is_macro_definition(std::string_view text) {
  return !text.empty() && is_letter(text.front()) && text.find_first_of("\r\n") == npos && !text.ends_with('\\');
}

std::string_view glsl_stage_in(std::string_view file) {
  if (has_extension(file, ".glsl")) file.remove_suffix(5);
  const size_t dot = file.rfind('.');
  const GlslStage* stage = std::ranges::find_if(
      glsl_stages, [&](const GlslStage& each) { return equal_ignoring_case(each.extension, file.substr(dot + 1)); });
  return dot == npos || stage == std::end(glsl_stages) ? "" : stage->extension;
}

std::vector<uint32_t> compile_glsl(std::string_view text, const std::string& file, std::string_view stage_name,
                                   const SourceOptions& options, LineNumbering& lines, Diagnostics& diagnostics) {
  const GlslStage& stage = *std::ranges::find(glsl_stages, stage_name, &GlslStage::extension);
  if (!stage.language) {
    diagnostics.error({}, "{} shaders are not read from GLSL, but their NIR is accepted", stage.name);
    return {};
  }
  // glslang keeps its tables of built-in functions for the rest of the process, and locks them itself.
  [[maybe_unused]] static const bool is_initialised = glslang::InitializeProcess();

  const char* const start = text.empty() ? "" : text.data();
  const auto length = static_cast<int>(text.size());
  const char* const name = file.c_str();
  const std::string preamble = preamble_for(options);
  GlslLimits limits;
  std::optional<GlslLimits::Excess> excess = limits.check(preamble);
  if (!excess) excess = limits.check(text);
  if (excess) {
    diagnostics.error({lines.number(file, excess->line)}, "{}", excess->message);
    return {};
  }
  glslang::TShader shader(*stage.language);
  shader.setStringsWithLengthsAndNames(&start, &length, &name, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, *stage.language, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);

  constexpr int default_version = 460;
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgDebugInfo);
  FileIncluder includer(options, lines, limits);
  glslang::TProgram program;
  program.addShader(&shader);
  const bool is_good =
      shader.parse(GetDefaultResources(), default_version, false, rules, includer) && program.link(rules);
  report_log(shader.getInfoLog(), lines, diagnostics);
  report_log(program.getInfoLog(), lines, diagnostics);
  if (!is_good && !diagnostics.has_errors())
    diagnostics.error({}, "glslang rejects the shader: {}", shader.getInfoLog());
  if (diagnostics.has_errors()) return {};
  return generate(*program.getIntermediate(*stage.language), diagnostics);
}

}  // namespace aco
