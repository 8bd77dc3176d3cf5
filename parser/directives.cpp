#include "parser/directives.h"

#include <charconv>

#include "compiler/syntax/keywords.h"
#include "parser/versions/version.h"

namespace aco {
namespace {

enum class Directive : uint8_t {
  Version,
  Gfx,
  Wave,
  After,
  Stage,
  Workgroup,
  Lds,
  Scratch,
  SpilledSgprs,
  MaxSgprs,
  MaxVgprs,
  PixelInputs,
  PixelInputEnables,
  SharedVgprs,
  Wgp,
  Wqm,
  LaterPart,
  FloatMode
};
constexpr std::string_view directive_names[] = {
    "version", "gfx",           "wave",       "after",     "stage",        "workgroup",           "lds",
    "scratch", "spilled_sgprs", "max_sgprs",  "max_vgprs", "pixel_inputs", "pixel_input_enables", "shared_vgprs_from",
    "wgp",     "wqm",           "later_part", "float_mode"};

constexpr std::string_view scenario_names[] = {"arg", "buffer", "dispatch", "print",  "steps", "attribute", "tma",
                                               "abi", "bind",   "push",     "vertex", "draw",  "pixels"};

/// A word that may hold the punctuation of `gfx10.3` and `lower-hw`.
std::string_view read_name(Cursor& cursor, std::string_view what) {
  size_t length = 0;
  while (is_word_character(cursor.peek(length)) || cursor.peek(length) == '.' || cursor.peek(length) == '-')
    ++length;
  const std::string_view name = cursor.rest().substr(0, length);
  cursor.advance(length);
  if (name.empty()) cursor.fail_expecting(what);
  return name;
}

void read_version(Cursor& cursor) {
  const Location place = cursor.location();
  const int64_t version = cursor.number(1, INT32_MAX, "the version");
  if (version > keywords::format_version)
    cursor.fail_at(place, "this text has format version {}, but this build reads only up to {}", version,
                   keywords::format_version);
}

void read_gfx(Cursor& cursor, Header& header) {
  const Location place = cursor.location();
  const std::string_view name = read_name(cursor, "a GPU");
  header.chip = find_chip(name);
  if (!header.chip) cursor.fail_at(place, "unknown GPU '{}'{}", name, suggest_chip(name));
}

void read_wave(Cursor& cursor, Header& header) {
  if (cursor.accept_word("32"))
    header.wave_size = 32;
  else if (cursor.accept_word("64"))
    header.wave_size = 64;
  else
    cursor.fail_expecting("32 or 64");
}

/// "VS+GS", with or without a last plus.
void read_software_stages(Cursor& cursor, ShaderInfo& info) {
  info.software_stages = {};
  do {
    info.software_stages.set(static_cast<SoftwareStage>(cursor.one_of(keywords::software_stages, "stage")));
  } while (cursor.accept('+') && is_letter(cursor.peek()));
}

void read_hardware_stage(Cursor& cursor, ShaderInfo& info) {
  info.hardware_stage = static_cast<HardwareStage>(cursor.one_of(keywords::hardware_stages, "hardware stage"));
}

void read_stage(Cursor& cursor, Header& header, ShaderInfo& info) {
  read_software_stages(cursor, info);
  cursor.accept_comma();
  info.hardware_stage = usual_hardware_stage(info.software_stages);
  header.has_hardware_stage = !cursor.at_end();
  if (header.has_hardware_stage) read_hardware_stage(cursor, info);
}

void read_stage_line(Cursor& cursor, ShaderInfo& info) {
  cursor.skip_spaces();
  if (const std::optional<Stages> stages = find_former_stages(cursor.peek_word())) {
    info.software_stages = stages->software;
    info.hardware_stage = stages->hardware;
    return cursor.advance(cursor.peek_word().size());
  }
  if (is_letter(cursor.peek()) && cursor.peek_word() != "SW")
    return cursor.fail(
        "the stage '{}' is unknown, or from another Mesa version; 25.0 prints 'SW (FS), HW (PIXEL_SHADER)'",
        cursor.peek_word());
  cursor.expect("SW (");
  // Prologs and the trap handler belong to no stage of the API.
  info.software_stages = {};
  if (cursor.peek() != ')') read_software_stages(cursor, info);
  cursor.expect(")");
  cursor.accept_comma();
  cursor.expect("HW (");
  read_hardware_stage(cursor, info);
  cursor.expect(")");
}

void read_float_mode(Cursor& cursor, FloatMode& mode) {
  constexpr std::string_view settings[] = {"round32", "round16_64", "denormals32", "denormals16_64"};
  while (!cursor.at_end()) {
    const unsigned setting = cursor.one_of(settings, "float setting");
    cursor.expect(":");
    if (setting < 2)
      (setting == 0 ? mode.round32 : mode.round16_64) =
          static_cast<Rounding>(cursor.one_of(keywords::roundings, "rounding"));
    else
      (setting == 2 ? mode.denormals32 : mode.denormals16_64) =
          static_cast<Denormals>(cursor.one_of(keywords::denormals, "denormal mode"));
  }
}

}  // namespace

Words scenario_directives() { return scenario_names; }

bool at_scenario_directive(Cursor cursor) { return cursor.accept('.') && cursor.accept_one_of(scenario_names); }

bool at_known_directive(Cursor cursor) {
  return at_scenario_directive(cursor) || cursor.accept(keywords::stage_line) ||
         (cursor.accept('.') && cursor.accept_one_of(directive_names));
}

void read_known_directives(Excerpt text, Header& header, ShaderInfo& info, Diagnostics& diagnostics) {
  for (Cursor& cursor : find_directives(text, diagnostics))
    if (at_known_directive(cursor)) read_directive(cursor, header, info);
}

void read_directive(Cursor& cursor, Header& header, ShaderInfo& info) {
  if (cursor.accept(keywords::stage_line)) {
    header.has_stage = header.has_hardware_stage = true;
    read_stage_line(cursor, info);
    return cursor.expect_end();
  }
  if (at_scenario_directive(cursor)) return header.scenario.push_back(cursor);
  cursor.expect(".");
  const auto directive = static_cast<Directive>(cursor.one_of(directive_names, "directive"));
  cursor.skip_spaces();
  header.has_stage |= directive == Directive::Stage;
  header.has_float_mode |= directive == Directive::FloatMode;
  switch (directive) {
  case Directive::Version: read_version(cursor); break;
  case Directive::Gfx: read_gfx(cursor, header); break;
  case Directive::Wave: read_wave(cursor, header); break;
  case Directive::After:
    header.last_pass_location = cursor.location();
    header.last_pass = read_name(cursor, "a pass");
    break;
  case Directive::Stage: read_stage(cursor, header, info); break;
  case Directive::Workgroup: read_workgroup(cursor, info); break;
  case Directive::Lds: info.lds_bytes = read_size(cursor, "the LDS size"); break;
  case Directive::Scratch: info.scratch_bytes = read_size(cursor, "the scratch size"); break;
  case Directive::SpilledSgprs:
    info.spilled_sgprs = static_cast<uint32_t>(cursor.number(0, INT32_MAX, "the number of spilled SGPRs"));
    break;
  case Directive::MaxSgprs:
    info.max_sgprs = static_cast<uint16_t>(cursor.number(1, highest_sgpr_limit, "the limit on SGPRs"));
    break;
  case Directive::MaxVgprs:
    info.max_vgprs = static_cast<uint16_t>(cursor.number(1, highest_vgpr_limit, "the limit on VGPRs"));
    break;
  case Directive::PixelInputs:
    info.pixel_inputs = static_cast<uint8_t>(cursor.number(0, 64, "the number of inputs"));
    break;
  case Directive::PixelInputEnables:
    info.pixel_input_enables = static_cast<uint16_t>(cursor.number(0, UINT16_MAX, "the mask of enabled inputs"));
    break;
  case Directive::SharedVgprs:
    info.first_shared_vgpr =
        static_cast<uint8_t>(cursor.number(4, 256 - ShaderInfo::shared_vgpr_count, "the first shared VGPR's number"));
    break;
  case Directive::Wgp: info.wgp_mode = true; break;
  case Directive::Wqm: info.needs_wqm = true; break;
  case Directive::LaterPart: info.is_later_part = true; break;
  case Directive::FloatMode: read_float_mode(cursor, info.float_mode); break;
  }
  cursor.expect_end();
}

HardwareStage usual_hardware_stage(Flags<SoftwareStage, uint16_t> stages) {
  using enum SoftwareStage;
  if (stages.has(Fragment)) return HardwareStage::Pixel;
  if (stages.has(Geometry)) return HardwareStage::LegacyGeometry;
  if (stages.has(Mesh)) return HardwareStage::NextGenGeometry;
  if (stages.has(TessControl)) return HardwareStage::Hull;
  return stages.has_any({Vertex, TessEval}) ? HardwareStage::Vertex : HardwareStage::Compute;
}

void read_constant_row(Cursor& cursor, std::vector<uint8_t>& data) {
  cursor.expect("[");
  const Location place = cursor.location();
  const int64_t offset = cursor.number(0, INT32_MAX, "the offset");
  if (offset != std::ssize(data))
    cursor.fail_at(place, "this row is at offset {}, but {} bytes came before it", offset, data.size());
  cursor.expect("]");
  while (!cursor.at_end()) {
    const std::string_view digits = cursor.peek_word();
    uint32_t word = 0;
    if (digits.size() != 8 || std::from_chars(digits.begin(), digits.end(), word, 16).ptr != digits.end())
      return cursor.fail_expecting("a word of eight hexadecimal digits");
    cursor.advance(digits.size());
    for (unsigned byte = 0; byte < 4; ++byte)
      data.push_back(static_cast<uint8_t>(word >> 8 * byte));
  }
}

void read_workgroup(Cursor& cursor, ShaderInfo& info) {
  constexpr unsigned max_invocations = 1024;
  const Location place = cursor.location();
  for (uint16_t& size : info.workgroup) {
    const bool is_given = &size == info.workgroup || cursor.accept_comma();
    size = is_given ? static_cast<uint16_t>(cursor.number(0, max_invocations, "a workgroup's size")) : 1;
  }
  if (info.workgroup_size() > max_invocations)
    cursor.fail_at(place, "a workgroup has at most {} invocations, not {}", max_invocations, info.workgroup_size());
}

uint32_t read_size(Cursor& cursor, std::string_view what) {
  constexpr int64_t max_bytes = 1 << 24;
  return static_cast<uint32_t>(cursor.number(0, max_bytes, what));
}

}  // namespace aco
