#include "printer/directives.h"

#include <bit>

#include "compiler/syntax/cursor.h"
#include "compiler/syntax/keywords.h"

namespace aco {
namespace {

void print_float_mode(std::string& text, FloatMode mode) {
  constexpr FloatMode usual;
  if (mode == usual) return;
  const auto setting = [&](std::string_view name, auto value, auto usual_value, Words words) {
    if (value != usual_value) text += fmt::format(" {}:{}", name, words[static_cast<unsigned>(value)]);
  };
  text += ".float_mode";
  setting("round32", mode.round32, usual.round32, keywords::roundings);
  setting("round16_64", mode.round16_64, usual.round16_64, keywords::roundings);
  setting("denormals32", mode.denormals32, usual.denormals32, keywords::denormals);
  setting("denormals16_64", mode.denormals16_64, usual.denormals16_64, keywords::denormals);
  text += '\n';
}

void print_stage_line(std::string& text, const ShaderInfo& info) {
  // Mesa puts a plus after each of two merged stages.
  const bool is_merged = std::popcount(info.software_stages.bits()) > 1;
  text.append(keywords::stage_line).append(" SW (");
  for (unsigned stage = 0; stage < std::size(keywords::software_stages); ++stage)
    if (info.software_stages.has(static_cast<SoftwareStage>(stage)))
      text.append(keywords::software_stages[stage]).append(is_merged ? "+" : "");
  text.append("), HW (").append(keywords::hardware_stages[static_cast<unsigned>(info.hardware_stage)]).append(")\n");
}

}  // namespace

void print_directives(std::string& text, const Program& program) {
  const ShaderInfo& info = program.info;
  text += fmt::format(".version {}\n.gfx {}\n.wave {}\n", keywords::format_version,
                      short_name_of(program.target.chip()), program.target.wave_size());
  if (!program.last_pass.empty()) text += fmt::format(".after {}\n", program.last_pass);
  if (info.workgroup_size())
    text += fmt::format(".workgroup {}, {}, {}\n", info.workgroup[0], info.workgroup[1], info.workgroup[2]);
  if (info.lds_bytes) text += fmt::format(".lds {}\n", info.lds_bytes);
  if (info.scratch_bytes) text += fmt::format(".scratch {}\n", info.scratch_bytes);
  if (info.spilled_sgprs) text += fmt::format(".spilled_sgprs {}\n", info.spilled_sgprs);
  if (info.max_sgprs) text += fmt::format(".max_sgprs {}\n", info.max_sgprs);
  if (info.max_vgprs) text += fmt::format(".max_vgprs {}\n", info.max_vgprs);
  if (info.pixel_inputs) text += fmt::format(".pixel_inputs {}\n", info.pixel_inputs);
  if (info.pixel_input_enables) text += fmt::format(".pixel_input_enables {:#x}\n", info.pixel_input_enables);
  if (info.first_shared_vgpr) text += fmt::format(".shared_vgprs_from {}\n", info.first_shared_vgpr);
  if (info.wgp_mode) text += ".wgp\n";
  if (info.needs_wqm) text += ".wqm\n";
  if (info.is_later_part) text += ".later_part\n";
  print_float_mode(text, info.float_mode);
  print_stage_line(text, info);
}

void print_constant_data(std::string& text, std::span<const uint8_t> data) {
  if (data.empty()) return;
  constexpr size_t row_bytes = 32;
  text.append("\n").append(keywords::constant_data_title).append("\n");
  for (size_t offset = 0; offset < data.size(); offset += 4) {
    if (offset % row_bytes == 0) text += fmt::format("[{:06}] ", offset);
    uint32_t word = 0;
    for (size_t byte = 0; byte < 4 && offset + byte < data.size(); ++byte)
      word |= uint32_t{data[offset + byte]} << 8 * byte;
    text += fmt::format(" {:08x}", word);
    if ((offset + 4) % row_bytes == 0 || offset + 4 >= data.size()) text += '\n';
  }
}

}  // namespace aco
