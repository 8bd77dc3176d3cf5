// aco-run as a function, so that another program can be aco-run with passes of its own.
#pragma once

#include <span>
#include <string_view>

#include "compiler/pipeline/pass_table.h"

namespace aco {

struct Tool {
  std::string_view name;
  /// The flag that adds some of `passes` to the pipeline, by their names.
  std::string_view flag;
  /// From `make_added_pass`.
  std::span<const Pass> passes;
};

/// Returns the exit status.
int run_tool(const Tool& tool, int argc, const char* const* argv);

}  // namespace aco
