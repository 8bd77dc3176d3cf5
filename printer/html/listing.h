// A program of any form as the page sees it: blocks with edges, and lines of text.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/program.h"
#include "printer/html/json.h"

namespace aco {

struct PageLine {
  std::string text;
  /// The line of the input that caused it, or 0.
  uint32_t origin;
};

/// Writes the member "blocks", and returns the lines of all blocks in order.
std::vector<PageLine> write_blocks(JsonWriter& json, const Program& program);

}  // namespace aco
