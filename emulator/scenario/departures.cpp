#include "emulator/scenario/departures.h"

#include <algorithm>

#include "compiler/syntax/export_targets.h"

namespace aco::emulator {
namespace {

constexpr unsigned target_count = 64;

class Departures {
public:
  Departures(const Outputs& outputs, unsigned wave, unsigned lanes) : outputs_(outputs), wave_(wave), lanes_(lanes) {}

  /// Adds a line for the value in consecutive places, if any lane has all of it.
  void add(std::string_view label, OutputKind kind, uint64_t place, unsigned dwords, bool is_vector,
           std::optional<ElementType> type) {
    std::vector<std::string> texts;
    texts.reserve(max_lanes);
    for (unsigned lane = 0; lane < (is_vector ? max_lanes : 1); ++lane)
      texts.push_back(
          spell({kind, static_cast<uint8_t>(is_vector ? lane : OutputKey::no_lane), wave_, place}, dwords, type));
    while (texts.size() > lanes_ && texts.back() == absent)
      texts.pop_back();
    const bool is_uniform = std::ranges::count(texts, texts.front()) == std::ssize(texts);
    if (!is_uniform || texts.front() != absent)
      text_ += fmt::format("{} = {}\n", label, is_uniform ? texts.front() : spell_list(texts));
  }

  std::string finish() { return std::move(text_); }

private:
  static constexpr std::string_view absent = "-";

  std::string spell(OutputKey key, unsigned count, std::optional<ElementType> type) const {
    std::vector<Dword> dwords;
    for (; dwords.size() < count; ++key.place) {
      const auto* output = outputs_.all().find(key);
      if (output == outputs_.all().end()) return std::string(absent);
      dwords.push_back(output->second.value);
    }
    return spell_value(dwords, 4 * count, type);
  }

  const Outputs& outputs_;
  unsigned wave_;
  unsigned lanes_;
  std::string text_;
};

std::optional<ElementType> type_of_export(const Scenario& scenario, std::string_view name) {
  std::optional<ElementType> general;
  std::optional<ElementType> particular;
  for (const Scenario::Format& format : scenario.formats) {
    if (format.subject.empty()) general = format.type;
    if (format.subject == name) particular = format.type;
  }
  return particular ? particular : general;
}

}  // namespace

Outputs with_ring_as_exports(const Outputs& outputs) {
  Outputs all = outputs;
  for (const auto& [key, output] : outputs.all()) {
    const std::optional<uint32_t> offset =
        key.kind == OutputKind::Store ? AbiTables::offset_in_ring(key.place) : std::nullopt;
    // A slot is stored whole, with the channels that the shader does not write.
    if (!offset || output.value.undefined == ~0U) continue;
    const unsigned channel = 4 * export_target::param0 + *offset % AbiTables::vertex_stride / 4;
    if (channel / 4 >= target_count) continue;
    all.record({OutputKind::Export, key.lane, key.wave, channel}, output.value, output.written, output.line);
    all.export_targets |= uint64_t{1} << channel / 4;
  }
  return all;
}

std::string spell_departures(const Outputs& outputs, const Scenario& scenario, unsigned wave, unsigned lanes) {
  Departures departures(outputs, wave, lanes);
  for (unsigned target = 0; target < target_count; ++target) {
    if (!(outputs.export_targets >> target & 1)) continue;
    const std::string name = export_target_name(target);
    for (unsigned channel = 0; channel < 4; ++channel)
      departures.add(fmt::format("{}.{}", name, "xyzw"[channel]), OutputKind::Export, 4 * target + channel, 1, true,
                     type_of_export(scenario, name));
  }
  departures.add("next", OutputKind::Jump, 0, 2, false, ElementType{ElementType::Kind::Bits, 8});
  for (const Scenario::Format& format : scenario.formats)
    if (format.range.bytes)
      departures.add(format.subject, OutputKind::Handover, format.range.first.index(), format.range.dwords(),
                     format.range.first.is_vgpr(), format.type);
  return departures.finish();
}

}  // namespace aco::emulator
