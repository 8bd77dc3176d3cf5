#include "driver/execute/verdict_text.h"

#include <bit>
#include <cmath>

namespace aco {
namespace {

/// Integers and packed data seldom look like floats of an everyday size.
bool is_plausible_float(float value) {
  return (std::abs(value) >= 1e-9F && std::abs(value) <= 1e9F) || std::isinf(value) ||
         (std::bit_cast<uint32_t>(value) & 0x7fffffff) == 0x7fc00000;
}

/// "0x3f800000 (1.0)". A digit that was not written is a dash.
std::string spell_value(const emulator::Output& output) {
  std::string text = "0x";
  for (int shift = 28; shift >= 0; shift -= 4)
    text += output.written >> shift & 0xf ? "0123456789abcdef"[output.value.bits >> shift & 0xf] : '-';

  const uint32_t undefined = output.value.undefined & output.written;
  if (undefined == output.written) return text + " (undefined)";
  if (undefined) return fmt::format("{} (with the bits {:#x} undefined)", text, undefined);
  const auto value = std::bit_cast<float>(output.value.bits);
  return output.written == ~0U && is_plausible_float(value) ? fmt::format("{} ({:#})", text, value) : text;
}

/// By `ExportFault`.
constexpr std::string_view export_faults[] = {"ends without the export that the hardware waits for",
                                              "does not set 'done' on its last export",
                                              "does not set 'vm' on its last export", "exports after it has set 'done'",
                                              "does not set 'done' on its primitive export"};

}  // namespace

std::string describe_difference(const emulator::Difference& difference) {
  return fmt::format("{}, with seed {}", difference.key.describe(), difference.seed);
}

Diagnostic describe_output(const emulator::Difference& difference, unsigned side, std::string_view subject) {
  const std::optional<emulator::Output>& output = difference.outputs[side];
  const Location place{output ? output->line : 0};
  if (difference.key.kind == emulator::OutputKind::Alive)
    return {Severity::Note, place, fmt::format("{} {} the pixel", subject, output ? "keeps" : "discards")};
  if (difference.key.kind == emulator::OutputKind::ExportEnd)
    return {Severity::Note, place,
            fmt::format("{} {}", subject, output ? export_faults[difference.key.place] : "has no such fault")};
  if (!output) return {Severity::Note, place, fmt::format("{} has no such output", subject)};
  return {Severity::Note, place, fmt::format("{} gives {}", subject, spell_value(*output))};
}

}  // namespace aco
