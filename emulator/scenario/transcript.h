// Runs a scenario, and writes down what a test wants to see.
#pragma once

#include <string>

#include "compiler/ir/program.h"
#include "emulator/scenario/scenario.h"

namespace aco::emulator {

struct Transcript {
  /// The operands of each `p_unit_test` as it is reached, and at the end the buffers.
  std::string text;
  /// If not, a warning says why, and the buffers are left out.
  bool is_complete = true;
};

/// Executes the program exactly. `traces` adds every instruction and its results.
Transcript run_scenario(const Program& program, const Scenario& scenario, bool traces, Diagnostics& diagnostics);

}  // namespace aco::emulator
