// A whole run of aco-diff.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/batch/jobs.h"
#include "driver/messages/console.h"
#include "emulator/compare.h"

namespace aco {

struct DiffRequest {
  /// One or two. "-" is standard input.
  std::vector<std::string> files;
  bool splits_file = false;
  /// In one log, the NIR is the first of the dumps that are compared.
  bool includes_nir = false;
  ShaderFilter filter;
  /// Both override what the inputs say.
  const Chip* chip = nullptr;
  std::optional<unsigned> wave_size;
  SourceOptions source;
  emulator::CompareOptions comparison;
  unsigned threads = 1;
};

/// Reports on each pair of programs, and returns the gravest verdict: a difference, then a doubt. The console tells
/// whether there was an error.
emulator::Verdict run_diff(const DiffRequest& request, Console& console);

}  // namespace aco
