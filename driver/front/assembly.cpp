#include "driver/front/assembly.h"

#include <spirv-tools/libspirv.hpp>

#include "compiler/spirv/validation.h"

namespace aco {
namespace {

std::vector<uint32_t> lines_of_opcodes(Excerpt text) {
  std::vector<uint32_t> lines;
  bool is_quoted = false;
  while (!text.empty()) {
    const uint32_t number = text.first_line;
    const std::string_view line = text.take_line();
    for (size_t at = 0; at < line.size() && (is_quoted || line[at] != ';'); ++at) {
      if (line[at] == '"') is_quoted = !is_quoted;
      if (!is_quoted && (at == 0 || is_space(line[at - 1])) && line.substr(at).starts_with("Op") &&
          at + 2 < line.size() && line[at + 2] >= 'A' && line[at + 2] <= 'Z')
        lines.push_back(number);
      if (line[at] == '\\') ++at;
    }
  }
  return lines;
}

std::optional<uint32_t> stated_version(std::string_view text) {
  constexpr std::string_view opening = "; Version: 1.";
  const size_t at = text.find(opening);
  const std::string_view minor = at == std::string_view::npos ? "" : text.substr(at + opening.size());
  if (minor.empty() || !is_digit(minor[0])) return std::nullopt;
  return 1 << 16 | (minor[0] - '0') << 8;
}

}  // namespace

bool looks_like_spirv_assembly(Excerpt text) {
  while (!text.empty())
    if (const std::string_view line = trim(text.take_line()); !line.empty() && !line.starts_with(';'))
      return line.starts_with("OpCapability ");
  return false;
}

Assembly assemble_spirv(Excerpt text, Diagnostics& diagnostics) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t& place, const char* message) {
    diagnostics.error({static_cast<uint32_t>(text.first_line + place.line), static_cast<uint32_t>(place.column + 1)},
                      "{}", message);
  });
  Assembly assembly;
  if (!tools.Assemble(std::string(text.text), &assembly.words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS)) {
    if (!diagnostics.has_errors()) diagnostics.error({text.first_line}, "this is no SPIR-V assembly");
    return {};
  }
  assembly.words[1] = stated_version(text.text).value_or(assembly.words[1]);
  assembly.lines = lines_of_opcodes(text);
  // An instruction may also be given as raw words.
  if (assembly.lines.size() + 1 != spirv::instruction_bounds(assembly.words).size()) assembly.lines.clear();
  return assembly;
}

}  // namespace aco
