// Runs two programs on the same inputs, and compares what they show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "emulator/run.h"

namespace aco::emulator {

enum class Verdict : uint8_t { Same, Different, CannotTell };

struct Difference {
  OutputKey key;
  uint64_t seed;
  /// Absent where a program did not produce the output.
  std::optional<Output> outputs[2];
};

/// Of the first program's instructions, on the seeds on which the two were compared.
struct Coverage {
  size_t executed = 0;
  size_t total = 0;
  /// Where each stretch of instructions starts that none executed.
  std::vector<uint32_t> missed_lines;
};

struct Comparison {
  Verdict verdict;
  /// For `Different`: the first output that differs.
  std::optional<Difference> difference;
  /// For `CannotTell`: why, and which program's line, if any, is concerned.
  std::string reason;
  unsigned program = 0;
  uint32_t line = 0;
  /// The first program did not end or reach an output, so no program that behaves like it can be compared either.
  bool first_shows_nothing = false;
  /// If the options ask for it.
  std::optional<Coverage> coverage;
};

struct CompareOptions {
  uint64_t first_seed = 0;
  unsigned seeds = 6;
  uint64_t step_budget = RunOptions().step_budget;
  bool measures_coverage = false;
};

/// Whether `second` does what `first` does. What is undefined in the first may be anything in the second. They must
/// have the same wave size, and both a sound structure.
Comparison compare_programs(const Program& first, const Program& second, const CompareOptions& options = {});

}  // namespace aco::emulator
