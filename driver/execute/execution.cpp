#include "driver/execute/execution.h"

#include <algorithm>

#include "driver/execute/executable.h"
#include "driver/input/source_reader.h"
#include "driver/messages/diagnostic_printer.h"
#include "emulator/scenario/transcript.h"

namespace aco {

bool Execution::run(Result& result, std::string& output) const {
  const emulator::Scenario& chosen = scenario ? *scenario : result.scenario;
  if (scenario && !scenario->check_formats(*result.program, result.diagnostics)) return true;
  if (!make_executable(*result.program, result.diagnostics)) return true;
  ShaderInfo& info = result.program->info;
  if (chosen.workgroup) std::ranges::copy(*chosen.workgroup, info.workgroup);
  if (chosen.float_mode) info.float_mode = *chosen.float_mode;
  const emulator::Transcript transcript = emulator::run_scenario(*result.program, chosen, traces, result.diagnostics);
  output += transcript.text;
  return transcript.is_complete;
}

std::optional<emulator::Scenario> load_scenario(const std::string& path, Console& console) {
  Source source{path};
  if (const std::error_code error = read_text(path, source.text)) {
    console.fail(ExitStatus::BadInput, "cannot read '{}': {}", path, error.message());
    return std::nullopt;
  }
  Diagnostics diagnostics;
  emulator::Scenario scenario = emulator::read_scenario(Excerpt{source.text}, diagnostics);
  scenario.path = path;
  if (!diagnostics.has_errors()) return scenario;
  DiagnosticPrinter printer(source, console.has_colour());
  for (const Diagnostic& diagnostic : diagnostics.messages())
    Console::show(printer.format(diagnostic));
  console.raise(ExitStatus::BadInput);
  return std::nullopt;
}

}  // namespace aco
