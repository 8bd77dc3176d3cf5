// aco-reduce as a function, so that a program that is aco-run with passes of its own can reduce their failures.
#pragma once

#include "tools/aco-run/tool.h"

namespace aco {

/// `compiler` is the tool that the RUN line names. Returns the exit status.
int run_reducer(const Tool& compiler, int argc, const char* const* argv);

}  // namespace aco
