#include "emulator/scenario/transcript.h"

#include <algorithm>
#include <bit>

#include "compiler/ir/names.h"
#include "compiler/support/plural.h"
#include "emulator/run.h"
#include "emulator/scenario/departures.h"
#include "emulator/scenario/stated_inputs.h"
#include "printer/ir_printer.h"

namespace aco::emulator {
namespace {

class Scribe final : public Tracer {
public:
  Scribe(const Program& program, const Scenario& scenario, const StatedInputs& inputs, bool traces, std::string& text)
      : program_(program), scenario_(scenario), inputs_(inputs), traces_(traces), text_(text) {}

  void before(const Instruction& instruction, const Wave& wave) override {
    if (traces_) show_instruction(instruction, wave);
    // Machine code may run a block with no lane at all.
    if (!instruction.is(Opcode::p_unit_test) || !wave.exec()) return;
    for (const Operand operand : instruction.operands())
      show_value(operand, wave, wave.exec());
  }

  void after(const Instruction& instruction, const Wave& wave, LaneMask exec) override {
    if (!traces_) return;
    const bool ignores_exec = instruction.is(Opcode::v_writelane_b32) || instruction.is(Opcode::v_writelane_b32_e64);
    for (const Definition result : instruction.definitions())
      show_value(Operand(result), wave, ignores_exec ? wave.all_lanes() : exec);
  }

  void show_departures(const Outputs& outputs) {
    const LaunchSize size = inputs_.launch_size();
    for (unsigned wave = 0; wave < size.groups * size.waves_per_group; ++wave) {
      const std::string lines =
          spell_departures(outputs, scenario_, wave, inputs_.lane_count(wave % size.waves_per_group));
      if (!lines.empty()) name_wave(wave);
      text_ += lines;
    }
  }

private:
  void name_wave(unsigned id) {
    const LaunchSize size = inputs_.launch_size();
    if (size.groups * size.waves_per_group > 1 && last_wave_ != id) text_ += fmt::format("wave {}:\n", id);
    last_wave_ = id;
  }

  void show_instruction(const Instruction& instruction, const Wave& wave) {
    name_wave(wave.id);
    std::string printed;
    print_instruction(printed, program_, instruction);
    text_ += fmt::format("{}: {}\n", instruction.line(), trim(printed));
  }

  /// Passes may renumber temporaries, but keep their names and their registers.
  std::string label_of(Operand value) const {
    if (!value.is_value()) return value.is_constant() ? "constant" : "undef";
    const bool is_named = value.is_temp() && (!program_.name_of(value.temp()).empty() || !value.has_reg());
    return is_named ? spell(program_, value.temp()) : spell(value.range());
  }

  /// The last `.print` that names the value counts, and otherwise the last that names none.
  std::optional<ElementType> type_of(Operand value) const {
    std::optional<ElementType> general;
    std::optional<ElementType> particular;
    for (const Scenario::Format& format : scenario_.formats) {
      if (format.subject.empty())
        general = format.type;
      else if ((value.is_temp() && format.subject == spell(program_, value.temp())) ||
               (value.has_reg() && format.subject == spell(value.range())))
        particular = format.type;
    }
    if (particular || !value.has_reg()) return particular ? particular : general;
    if (value.reg() == reg::scc) return ElementType{ElementType::Kind::Unsigned, 4};
    return value.reg() == reg::vcc || value.reg() == reg::exec ? std::nullopt : general;
  }

  static std::string spell_lane(Operand value, const Wave& wave, unsigned lane, std::optional<ElementType> type) {
    std::vector<Dword> dwords;
    for (unsigned offset = 0; offset < value.bytes(); offset += 4)
      dwords.push_back(wave.read_bytes(value, lane, offset, std::min(value.bytes() - offset, 4U)));
    return spell_value(dwords, value.bytes(), type);
  }

  void show_value(Operand value, const Wave& wave, LaneMask lanes) {
    if (value.reg_class().is_linear_vgpr()) lanes = low_bits(inputs_.lane_count(wave));
    const unsigned count = value.is_vgpr() ? std::max<unsigned>(inputs_.lane_count(wave), std::bit_width(lanes)) : 1;
    const std::optional<ElementType> type = type_of(value);
    std::vector<std::string> texts;
    texts.reserve(count);
    for (unsigned lane = 0; lane < count; ++lane)
      texts.push_back(!value.is_vgpr() || (lanes >> lane & 1) ? spell_lane(value, wave, lane, type) : "-");
    const bool is_uniform = std::ranges::count(texts, texts.front()) == count;
    name_wave(wave.id);
    text_ += fmt::format("{}{} = {}\n", traces_ ? "    " : "", label_of(value),
                         is_uniform ? texts.front() : spell_list(texts));
  }

  const Program& program_;
  const Scenario& scenario_;
  const StatedInputs& inputs_;
  bool traces_;
  std::string& text_;
  std::optional<unsigned> last_wave_;
};

std::string spell_buffer(const Memory& memory, const BufferPlace& place, ElementType type) {
  constexpr unsigned address_bits = 48;
  std::vector<std::string> elements;
  for (uint32_t offset = 0; offset < place.bytes; offset += type.bytes) {
    const uint64_t address = (place.address + offset) & low_bits(address_bits);
    const Dword low = memory.load(Space::Global, address, std::min(type.bytes, 4U), 0);
    const Dword high = type.bytes > 4 ? memory.load(Space::Global, address + 4, 4, 0) : Dword();
    elements.push_back(spell_element(Qword::of(low, high), type));
  }
  return fmt::format("{} = {}\n", place.name, spell_list(elements));
}

/// A store that no printed buffer shows must not go unnoticed.
void warn_of_stray_store(const Outputs& outputs, const Scenario& scenario, Diagnostics& diagnostics) {
  std::optional<std::pair<OutputKey, Output>> first;
  for (const auto& [key, output] : outputs.all()) {
    if (key.kind != OutputKind::Store || (first && first->second.sequence < output.sequence)) continue;
    if (scenario.abi && AbiTables::offset_in_ring(key.place)) continue;
    const std::optional<size_t> index = scenario.buffer_at(key.place);
    if (!index || scenario.buffers[*index].is_constant) first = {key, output};
  }
  if (!first) return;
  const Location place{first->second.line};
  if (const std::optional<size_t> index = scenario.buffer_at(first->first.place))
    diagnostics.warning(place, "this stores to '{}', which is const", scenario.places[*index].name);
  else
    diagnostics.warning(place, "this stores to {:#x}, which is in no buffer", first->first.place);
}

std::string name_with_partner(const Instruction& instruction) {
  if (instruction.format() != Format::Vopd) return std::string(instruction.name());
  return fmt::format("{} :: {}", instruction.name(), name_of(instruction.valu().opcode_y));
}

}  // namespace

Transcript run_scenario(const Program& program, const Scenario& scenario, bool traces, Diagnostics& diagnostics) {
  Transcript transcript;
  StatedInputs inputs(program, scenario);
  Scribe scribe(program, scenario, inputs, traces, transcript.text);
  const Run run =
      run_program(program, inputs, {.is_exact = true, .step_budget = scenario.step_budget, .tracer = &scribe});

  if (const auto& fault = inputs.division_by_zero()) {
    scenario.report(fault->formula,
                    fmt::format("this formula divides by zero in lane {} of wave {}", fault->lane, fault->wave),
                    diagnostics);
    return {};
  }
  if (run.first_undefined_choice)
    diagnostics.warning(run.first_undefined_choice->location(), "what this does depends on an undefined value");
  warn_of_stray_store(run.outputs, scenario, diagnostics);
  if (run.ending == Ending::Unsupported)
    diagnostics.warning(run.last->location(), "the emulator cannot execute {}", name_with_partner(*run.last));
  if (run.ending == Ending::OutOfSteps)
    diagnostics.warning(run.last->location(), "the program has not ended after {}; '.steps N' allows more",
                        counted(scenario.step_budget, "step"));
  transcript.is_complete = run.ending == Ending::Finished;

  if (transcript.is_complete) scribe.show_departures(scenario.abi ? with_ring_as_exports(run.outputs) : run.outputs);
  for (size_t index = 0; index < scenario.buffers.size() && transcript.is_complete; ++index)
    if (!scenario.buffers[index].is_constant)
      transcript.text += spell_buffer(run.memory, scenario.places[index], scenario.buffers[index].type);
  return transcript;
}

}  // namespace aco::emulator
