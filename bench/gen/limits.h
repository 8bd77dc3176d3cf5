#pragma once

#include <string>

#include "bench/gen/random.h"
#include "compiler/target/target.h"

namespace aco::gen {

/// `.max_sgprs` and `.max_vgprs` lines for a program's text, between the least that it can take and its demand.
std::string draw_limits(const std::string& text, const Target& target, Random& random);

}  // namespace aco::gen
