#pragma once

#include <string>
#include <vector>

#include "compiler/ir/program.h"

namespace aco {

struct TextRange {
  size_t start;
  size_t end;
};

/// Appends the program in LLVM's assembly syntax. `emit` must have run. `ranges` gets the place in the text of each
/// instruction, which is empty for one that prints nothing.
void print_assembly(std::string& text, const Program& program, std::vector<TextRange>* ranges = nullptr);

}  // namespace aco
