// What a person would leave out of printed NIR.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/ir/program.h"

namespace aco::reduce {

/// Numbers each shader's values in the order of the text.
void renumber_nir(Program& program);

/// Each changes some lines, or empties them. Whether the program stays the same is for the caller to find out.
using TextShortening = void (*)(std::vector<std::string>& lines);
std::span<const TextShortening> nir_shortenings();

}  // namespace aco::reduce
