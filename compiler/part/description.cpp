#include "compiler/part/description.h"

#include <algorithm>

namespace aco::part {

uint32_t Description::line_of(std::string_view key) const {
  const auto found = std::ranges::find(key_lines, key, &KeyLine::key);
  return found == key_lines.end() ? line : found->line;
}

void Description::set_usual_stage(ShaderInfo& info, const Target& target) const {
  const auto set = [&](SoftwareStage software, HardwareStage hardware) {
    info.software_stages = software;
    info.hardware_stage = hardware;
  };
  if (std::holds_alternative<VertexProlog>(settings))
    set(SoftwareStage::Vertex,
        target.has(Feature::LegacyGeometry) ? HardwareStage::Vertex : HardwareStage::NextGenGeometry);
  else if (std::holds_alternative<GsCopyShader>(settings))
    set(SoftwareStage::Vertex, HardwareStage::Vertex);
  else if (std::holds_alternative<TessControlEpilog>(settings))
    set(SoftwareStage::TessControl, HardwareStage::Hull);
  else if (std::holds_alternative<PixelProlog>(settings) || std::holds_alternative<PixelEpilog>(settings))
    set(SoftwareStage::Fragment, HardwareStage::Pixel);
  else
    set(SoftwareStage::Compute, HardwareStage::Compute);
}

const Description* description_of(const Program& program) {
  return dynamic_cast<const Description*>(program.input.get());
}

}  // namespace aco::part
