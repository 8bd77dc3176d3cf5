// Finds out how a dump must be read, before a target is chosen.
#include "parser/directives.h"
#include "parser/parser.h"
#include "parser/versions/version.h"

namespace aco {
namespace {

/// Hands `visit` each line that may hold an instruction, without its comment, until it returns false.
/// Returns whether it got to the end.
template <typename Visitor>
bool skim_code(Excerpt text, Visitor visit) {
  Diagnostics none;
  while (!text.empty()) {
    Cursor cursor = text.take_line(none);
    if (!cursor.at_end() && !at_directive(cursor) && !visit(before_comment(cursor.rest()))) return false;
  }
  return true;
}

bool names_registers(std::string_view results) {
  for (size_t at = results.find('%'); at != std::string_view::npos; at = results.find('%', at)) {
    do {
      ++at;
    } while (at < results.size() && is_word_character(results[at]));
    if (!results.substr(at).starts_with(':')) return false;
  }
  return true;
}

/// Collects what a dump's instructions show of the wave size.
class WaveSkimmer {
public:
  explicit WaveSkimmer(MesaVersion version) : names_halves_(version == MesaVersion::Current) {}

  std::optional<unsigned> find_wave_size(Excerpt text) {
    skim_code(text, [&](std::string_view line) {
      skim(line);
      return !lane_mask_size_;
    });
    if (lane_mask_size_) return lane_mask_size_;
    if (names_whole_exec_) return 64;
    return names_low_exec_ ? std::optional(32U) : std::nullopt;
  }

private:
  void skim(std::string_view line) {
    if (contains(line, "{")) line.remove_prefix(line.rfind('{') + 1);
    if (const size_t equals = line.find('='); equals != std::string_view::npos)
      look_for_lane_mask(trim(line.substr(0, equals)), trim(line.substr(equals + 1)));
    // Wave64 code also names the halves of exec, but then both. Wave32 code names neither exec_hi nor the pair.
    if (lane_mask_size_ || names_whole_exec_ || !contains(line, "exec")) return;
    // Other versions of Mesa call exec_lo `exec`, and only a result's class tells them apart.
    names_low_exec_ |= contains(line, "exec_lo") || (!names_halves_ && contains(line, "s1: %0:exec"));
    if (!names_halves_) {
      names_whole_exec_ = contains(line, "s2: %0:exec");
      return;
    }
    const size_t whole = line.find(":exec");
    names_whole_exec_ =
        contains(line, "exec_hi") || (whole != std::string_view::npos && !line.substr(whole).starts_with(":exec_"));
  }

  /// The result of a vector comparison is a lane mask, and so is a carry.
  void look_for_lane_mask(std::string_view results, std::string_view operation) {
    if (!operation.starts_with('v')) return;
    if (operation.starts_with("v_dual_")) lane_mask_size_ = 32;
    if (operation.starts_with("v_cndmask_")) return look_at_condition(operation.substr(operation.rfind(',') + 1));
    if (operation.starts_with("v_add_co") || operation.starts_with("v_sub_co"))
      results = trim(results.substr(results.find(',') + 1));
    else if (!operation.starts_with("v_cmp"))
      return;
    if (results.starts_with("s1:") || results.starts_with("vcc_lo")) lane_mask_size_ = 32;
    if (results.starts_with("s2:")) lane_mask_size_ = 64;
  }

  /// A mask in one register shows wave32. A pair shows nothing, since hand-written pairs serve both sizes.
  void look_at_condition(std::string_view condition) {
    if (contains(condition, ":vcc_") || (contains(condition, ":s[") && !contains(condition, "-"))) lane_mask_size_ = 32;
  }

  bool names_halves_;
  std::optional<unsigned> lane_mask_size_;
  bool names_low_exec_ = false;
  bool names_whole_exec_ = false;
};

void read_pipeline_field(Cursor& cursor, Header& header) {
  if (cursor.accept("portable:")) {
    cursor.skip_spaces();
    header.is_portable = cursor.accept_word("true");
  } else if (cursor.accept("pipeline:")) {
    cursor.skip_spaces();
    header.is_for_mali = cursor.accept_word("mali");
  }
}

}  // namespace

Header read_header(const Dump& dump, Diagnostics& diagnostics) {
  Header header;
  ShaderInfo unused;
  read_known_directives(dump.preamble, header, unused, diagnostics);
  for (Cursor& cursor : find_directives(dump.excerpt, diagnostics))
    if (dump.kind == DumpKind::Bare || at_known_directive(cursor)) read_directive(cursor, header, unused);
  if (dump.kind == DumpKind::Nir)
    for (Cursor& cursor : find_lines(dump.excerpt, {"p"}, diagnostics))
      read_pipeline_field(cursor, header);
  if (!header.wave_size && dump.kind != DumpKind::Nir)
    header.wave_size = WaveSkimmer(version_of({{dump}})).find_wave_size(dump.excerpt);
  return header;
}

bool results_have_registers(Excerpt text) {
  return skim_code(text, [](std::string_view line) {
    const size_t equals = line.find('=');
    // Only the Selected form has ifs and loops.
    return !contains(line, "{") && (equals == std::string_view::npos || names_registers(line.substr(0, equals)));
  });
}

}  // namespace aco
