#pragma once

#include <string>

#include "bench/reduce/search.h"

namespace aco::reduce {

/// The text of a program that fails, renumbered and as short as a person would write it. It still fails.
std::string tidy(const Program& program, const Reader& reader, Judge& judge);

}  // namespace aco::reduce
