// Executing a result with inputs that directives state.
#pragma once

#include <optional>
#include <string>

#include "driver/compiler.h"
#include "driver/messages/console.h"

namespace aco {

struct Execution {
  bool traces = false;
  /// Replaces each program's own.
  std::optional<emulator::Scenario> scenario;

  /// Appends what the result's program does. False if the emulator gave up, which a warning explains.
  bool run(Result& result, std::string& output) const;
};

/// Reads a file of directives, and shows its errors.
std::optional<emulator::Scenario> load_scenario(const std::string& path, Console& console);

}  // namespace aco
