#include "parser/nir/nir_parser.h"

namespace aco {

bool is_nir(Excerpt text) { return text.text.find("shader: MESA_SHADER_") != std::string_view::npos; }

std::optional<Program> parse_nir(const ShaderText& /*shader*/, Target /*target*/, Diagnostics& diagnostics) {
  diagnostics.error({}, "NIR cannot be read yet");
  return std::nullopt;
}

}  // namespace aco
