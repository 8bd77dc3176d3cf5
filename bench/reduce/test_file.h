#pragma once

#include <string>

#include "bench/reduce/reduce.h"

namespace aco::reduce {

/// The comments that make a program a lit test, which passes once the failure is gone.
std::string test_header(const Request& request, const Options& options, const Failure& failure);

}  // namespace aco::reduce
