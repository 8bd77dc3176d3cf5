// A whole run of a tool: many files, shaders and GPUs, with results and messages in a fixed order.
#pragma once

#include <string>
#include <vector>

#include "driver/batch/jobs.h"
#include "driver/execute/execution.h"
#include "driver/inspect/debug.h"
#include "driver/inspect/observers.h"
#include "driver/inspect/reproducer.h"
#include "driver/messages/console.h"
#include "driver/output.h"

namespace aco {

struct Batch {
  /// "-" is standard input.
  std::vector<std::string> files;
  bool splits_files = false;
  /// The shaders of each piece of a split file, or else all, are the parts of one program.
  bool joins = false;
  ShaderFilter filter;
  GpuChoice gpus;
  Options options;
  unsigned threads = 1;

  const OutputFormat* format = nullptr;
  /// If present, the output is what each program does when it is executed.
  std::optional<Execution> execution;
  std::string output_path = "-";
  /// The columns that an HTML page opens with.
  PassList page_passes;
  PrintRequest printing;
  /// `options` must have had them applied.
  DebugOptions debug;
  bool times_passes = false;
  /// Executes the program before and after the passes, and if asked between any two.
  bool checks_execution = false;
  bool executes_each_pass = false;
  /// Diagnostics are compared with the input's `expected-error` comments, and only differences are errors.
  bool checks_expectations = false;

  /// How many optional rewrites each job may make.
  std::optional<uint64_t> rewrite_limit;
  /// Instead of any output, finds the first rewrite that makes each job fail a check, or the shell command.
  bool bisects = false;
  std::optional<std::string> bisect_command;
  /// The passes and rules whose remarks are shown.
  std::optional<Pattern> remarks;
  /// If present, a pass that fails a check or crashes gets a test. This sets the process's handlers for crashes.
  std::optional<ReproducerRequest> reproducers;
};

/// Compiles every shader that it can. The console's status tells whether that was all of them.
void run_batch(const Batch& batch, Console& console);

/// Prints a line for each shader that `run_batch` would compile.
void list_shaders(const Batch& batch, Console& console);

}  // namespace aco
