// A whole run of aco-reduce.
#pragma once

#include <string>

#include "bench/reduce/failure.h"
#include "driver/batch/jobs.h"
#include "driver/messages/console.h"

namespace aco::reduce {

struct Request {
  /// "-" is standard input, or standard output.
  std::string file;
  std::string output_path;
  ShaderFilter filter;
  Trial trial;
  /// The text of `trial.pattern`.
  std::string expression;
  /// The result stands where the input does, rather than before the pass at fault.
  bool keeps_stage = false;
  bool shows_progress = false;
  /// For the RUN line: the tool that compiles, and its flag for `PassSelection::added`.
  std::string compiler = "aco-run";
  std::string added_pass_flag;
};

/// Writes a test that fails as the input does, and then each smaller one over it. It forks, so the process must have
/// no other threads.
void run_reduction(const Request& request, Source source, Console& console);

}  // namespace aco::reduce
