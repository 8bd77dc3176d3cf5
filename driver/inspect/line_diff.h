#pragma once

#include <string>
#include <string_view>

namespace aco {

/// The hunks of a unified diff between two texts, with three lines of context. Empty if their lines are equal.
std::string unified_diff(std::string_view before, std::string_view after);

/// Colours the lines of a unified diff for a terminal.
std::string colour_diff(std::string_view diff);

}  // namespace aco
