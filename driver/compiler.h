// The library's front door: the text of one shader goes in, and a program or diagnostics come out.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "compiler/analysis/demand.h"
#include "compiler/pipeline/runner.h"
#include "compiler/pipeline/selection.h"
#include "driver/front/options.h"
#include "emulator/scenario/scenario.h"
#include "parser/log.h"

namespace aco {

struct Options {
  /// These four override what the input says.
  const Chip* chip = nullptr;
  std::optional<unsigned> wave_size;
  std::optional<uint16_t> max_sgprs;
  std::optional<uint16_t> max_vgprs;
  /// Another part runs first in the same wave, as if the input said `.later_part`.
  bool follows_part = false;
  /// What the description of a part leaves unsaid is taken from here.
  const ShaderInfo* main_shader = nullptr;
  SourceOptions source;
  PassSelection passes;
  /// The input is verified in any case. This verifies the result of every pass, too.
  bool verify_each = false;
  /// What `verify_each` includes once the pass for it has run, and for input that stands before `emit`.
  HardwareChecks hardware_checks;
  /// If no pass is to run, an input that parses but breaks the IR's rules is returned, with warnings for errors.
  bool tolerates_invalid_input = false;
  /// Fills in `Result::demand_before_scheduling`.
  bool measures_demand = false;
  /// If not 0, the selected passes are also timed this often, each time on a fresh copy of the program.
  unsigned timed_runs = 0;
  /// For the context of the selected passes.
  RewriteGate* gate = nullptr;
  Diagnostics* remarks = nullptr;
  /// The innermost observer, which also sees the passes that bring a log's dump up to the start.
  PassObserver* watcher = nullptr;
  /// Ends the run after this many of the passes that the watcher would see.
  std::optional<size_t> pass_limit;
};

struct Result {
  /// Present unless there was an error.
  std::optional<Program> program;
  /// What the input's directives say about executing it. No pass reads this.
  emulator::Scenario scenario;
  Diagnostics diagnostics;
  /// The error is that neither the options nor the input name a GPU.
  bool lacks_gpu = false;
  /// If the options ask for it, and the run passes that point.
  RegisterDemand demand_before_scheduling;
  /// The quickest of the timed runs.
  uint64_t best_nanoseconds = 0;
};

/// Compiles shaders one after another, reusing its scratch memory. Use one for each thread.
class Compiler {
public:
  /// The observers see the selected passes, but not those that only bring a log's dump up to the start.
  Result compile(const ShaderText& shader, const Options& options, std::span<PassObserver* const> observers = {});

  Arena& scratch() { return scratch_; }

private:
  Arena scratch_;
};

/// The wave size that `compile` would choose.
unsigned wave_size_of(const ShaderText& shader, const Options& options);

}  // namespace aco
