#include "parser/nir/header.h"

#include <algorithm>
#include <bit>

#include "parser/directives.h"
#include "parser/versions/version.h"

namespace aco {
namespace {

bool ends_header(std::string_view line) { return line.starts_with("decl_") || line.starts_with("impl "); }

/// NIR's float controls have three bits for each request: f16, f32, f64. Merged shaders add theirs to one mode.
void request_float_mode(uint64_t controls, FloatMode& mode) {
  constexpr unsigned keep_denormals = 9;
  constexpr unsigned flush_denormals = 12;
  constexpr unsigned round_toward_zero = 18;
  const auto for_32 = [&](unsigned request) { return (controls >> request & 0b010) != 0; };
  const auto for_16_or_64 = [&](unsigned request) { return (controls >> request & 0b101) != 0; };
  if (for_32(keep_denormals)) mode.denormals32 = Denormals::Keep;
  if (for_16_or_64(flush_denormals) && !for_16_or_64(keep_denormals)) mode.denormals16_64 = Denormals::Flush;
  if (for_32(round_toward_zero)) mode.round32 = Rounding::TowardZero;
  if (for_16_or_64(round_toward_zero)) mode.round16_64 = Rounding::TowardZero;
}

/// Counts the varyings in a list of slots such as "0,32-35". The position and the facing are not interpolated.
uint8_t count_varyings(Cursor& cursor) {
  constexpr int64_t position_slot = 0;
  constexpr int64_t face_slot = 24;
  constexpr int64_t last_slot = 63;
  uint64_t slots = 0;
  do {
    const int64_t first = cursor.number(0, last_slot, "a slot");
    const int64_t last = cursor.accept('-') ? cursor.number(first, last_slot, "a slot") : first;
    for (int64_t slot = first; slot <= last; ++slot)
      if (slot != position_slot && slot != face_slot) slots |= uint64_t{1} << slot;
  } while (cursor.accept(','));
  return static_cast<uint8_t>(std::popcount(slots));
}

/// Versions before 25.0 spell some keys with a hyphen, count the inputs, and give the float controls other bits.
void read_former_field(std::string_view key, Cursor& value, bool is_fragment, ShaderInfo& info) {
  std::string current(key);
  std::ranges::replace(current, '-', '_');
  if (key == "inputs" && is_fragment && !info.pixel_inputs)
    info.pixel_inputs = static_cast<uint8_t>(value.number(0, 64, "the number of inputs"));
  else if (key != "float_controls_execution_mode" && key != "inputs_read")
    read_nir_field(current, value, is_fragment, info);
}

}  // namespace

std::string_view nir_header_field(Excerpt nir, std::string_view key) {
  while (!nir.empty()) {
    const std::string_view line = trim(nir.take_line());
    if (ends_header(line)) break;
    if (line.starts_with(key) && line.substr(key.size()).starts_with(':')) return trim(line.substr(key.size() + 1));
  }
  return "";
}

void read_nir_field(std::string_view key, Cursor& value, bool is_fragment, ShaderInfo& info) {
  if (key == "workgroup_size") {
    read_workgroup(value, info);
  } else if (key == "shared_size") {
    info.lds_bytes = std::max(info.lds_bytes, read_size(value, key));
  } else if (key == "scratch") {
    info.scratch_bytes = std::max(info.scratch_bytes, read_size(value, key));
  } else if (key == "float_controls_execution_mode") {
    request_float_mode(value.number(0, UINT32_MAX, key), info.float_mode);
  } else if (key == "needs_quad_helper_invocations" || key == "require_full_quads") {
    info.needs_wqm |= is_fragment && value.accept_word("true");
  } else if (key == "inputs_read" && is_fragment) {
    info.pixel_inputs = count_varyings(value);
  }
}

void read_nir_header(Excerpt nir, ShaderInfo& info, uint32_t& constant_bytes, Diagnostics& diagnostics) {
  const bool is_former = has_former_header(nir);
  bool is_fragment = false;
  while (!nir.empty()) {
    Cursor cursor = nir.take_line(diagnostics);
    cursor.skip_spaces();
    if (ends_header(cursor.rest())) break;
    const std::string_view key = cursor.rest().substr(0, cursor.rest().find(':'));
    cursor.advance(key.size());
    if (!cursor.accept(':')) continue;
    cursor.skip_spaces();
    if (key == "shader")
      is_fragment = cursor.accept_word("MESA_SHADER_FRAGMENT");
    else if (key == "constants")
      constant_bytes += read_size(cursor, key);
    else if (is_former)
      read_former_field(key, cursor, is_fragment, info);
    else
      read_nir_field(key, cursor, is_fragment, info);
  }
  // The header is older than the derivatives with which Mesa interpolates at an offset.
  while (is_fragment && !info.needs_wqm && !nir.empty())
    info.needs_wqm = nir.take_line().find("= @dd") != std::string_view::npos;
}

}  // namespace aco
