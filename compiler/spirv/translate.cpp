#include "compiler/spirv/translate.h"

namespace aco::spirv {

// TODO: the translation.
std::vector<EntryPoint> entry_points(std::span<const uint32_t> /*words*/) { return {}; }

std::optional<Program> translate(std::span<const uint32_t> /*words*/, const Request& /*request*/, Target /*target*/,
                                 Diagnostics& diagnostics) {
  diagnostics.error({}, "SPIR-V is not translated yet");
  return std::nullopt;
}

}  // namespace aco::spirv
