#pragma once

#include <string_view>
#include <vector>

#include "parser/excerpt.h"

namespace aco {

/// Without their newlines.
inline std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (Excerpt rest{text}; !rest.empty();)
    lines.push_back(rest.take_line());
  return lines;
}

}  // namespace aco
