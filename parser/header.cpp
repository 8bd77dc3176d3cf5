// Finds out how a dump must be read, before a target is chosen.
#include "parser/directives.h"
#include "parser/parser.h"
#include "parser/versions/version.h"

namespace aco {
namespace {

/// Collects what a dump's instructions show of the wave size, and whether their results have registers.
class Skimmer {
public:
  explicit Skimmer(MesaVersion version) : names_halves_(version == MesaVersion::Current) {}

  void skim(std::string_view line) {
    line = before_comment(line);
    if (const size_t brace = line.rfind('{'); brace != std::string_view::npos) {
      has_registers_ = false;  // Only the Selected form has ifs and loops.
      line.remove_prefix(brace + 1);
    }
    const size_t equals = line.find('=');
    if (equals != std::string_view::npos) {
      const std::string_view results = trim(line.substr(0, equals));
      if (has_registers_) check_registers(results);
      if (!lane_mask_size_) look_for_lane_mask(results, trim(line.substr(equals + 1)));
    }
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

  bool has_registers() const { return has_registers_; }

  std::optional<unsigned> wave_size() const {
    if (lane_mask_size_) return lane_mask_size_;
    if (names_whole_exec_) return 64;
    return names_low_exec_ ? std::optional(32U) : std::nullopt;
  }

private:
  void check_registers(std::string_view results) {
    for (size_t at = results.find('%'); at != std::string_view::npos; at = results.find('%', at)) {
      do {
        ++at;
      } while (at < results.size() && is_word_character(results[at]));
      has_registers_ &= results.substr(at).starts_with(':');
    }
  }

  /// The result of a vector comparison is a lane mask, and so is a carry.
  void look_for_lane_mask(std::string_view results, std::string_view operation) {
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
  bool has_registers_ = true;
  std::optional<unsigned> lane_mask_size_;
  bool names_low_exec_ = false;
  bool names_whole_exec_ = false;
};

}  // namespace

Header read_header(const Dump& dump, Diagnostics& diagnostics) {
  Header header;
  ShaderInfo unused;
  for (Excerpt rest = dump.preamble; !rest.empty();) {
    Cursor cursor = rest.take_line(diagnostics);
    if (!cursor.at_end() && at_known_directive(cursor)) read_directive(cursor, header, unused);
  }

  Skimmer skimmer(version_of({{dump}}));
  for (Excerpt rest = dump.excerpt; !rest.empty();) {
    Cursor cursor = rest.take_line(diagnostics);
    if (cursor.at_end()) continue;
    if (at_directive(cursor)) {
      if (dump.kind == DumpKind::Bare || at_known_directive(cursor)) read_directive(cursor, header, unused);
    } else if (dump.kind != DumpKind::Nir) {
      skimmer.skim(cursor.rest());
    } else if (cursor.accept_word("portable") && cursor.accept(':')) {
      cursor.skip_spaces();
      header.is_portable = cursor.accept_word("true");
    } else if (cursor.accept_word("pipeline") && cursor.accept(':')) {
      cursor.skip_spaces();
      header.is_for_mali = cursor.accept_word("mali");
    }
  }
  header.has_registers = skimmer.has_registers() || dump.kind == DumpKind::AfterRa || dump.kind == DumpKind::Final;
  if (!header.wave_size) header.wave_size = skimmer.wave_size();
  return header;
}

}  // namespace aco
