// The command line as it was typed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/messages/console.h"
#include "tools/aco-run/tool.h"
#include "tools/common/source_flags.h"

namespace aco {

struct CommandLine {
  using Value = std::optional<std::string>;
  using List = std::vector<std::string>;

  List files;
  Value shader;
  bool split_input_file = false;
  bool join = false;
  SourceFlags source;

  List gfx;
  Value wave;
  Value max_sgprs;
  Value max_vgprs;

  Value nir_pipeline;
  Value start_before;
  Value start_after;
  Value stop_before;
  Value stop_after;
  List run_pass;
  List disable_pass;
  List add_pass;
  Value optimization;

  Value emit;
  List html_passes;
  Value output;
  Value jobs;

  bool verify_each = false;
  bool verify_waits = true;
  bool verify_hazards = true;
  bool check_exec = false;
  bool check_exec_each = false;
  bool verify_diagnostics = false;
  List print_before;
  List print_after;
  bool print_changed = false;
  bool print_liveness = false;
  bool time_passes = false;
  Value bench;
  Value remarks;
  Value reproducers;

  bool bisect = false;
  Value bisect_command;
  Value bisect_limit;

  bool exec = false;
  bool trace = false;
  Value exec_inputs;

  bool list_passes = false;
  bool list_gpus = false;
  bool list_shaders = false;
};

/// The wave size and the limits on registers.
void declare_register_flags(FlagParser& parser, CommandLine& line);

/// Returns nothing if the run is over: after `--help` or `--version`, or after an error.
std::optional<CommandLine> parse_command_line(const Tool& tool, int argc, const char* const* argv, Console& console);

}  // namespace aco
