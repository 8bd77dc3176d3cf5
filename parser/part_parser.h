// Reads the description of a shader part: a `.part` line, and a line for each key.
#pragma once

#include "parser/parser.h"

namespace aco {

bool is_part(Excerpt text);

/// A program in `Form::Input`, if there is no error. It can be printed; it must be verified before selection sees it.
std::optional<Program> parse_part(Excerpt text, Target target, Diagnostics& diagnostics);

}  // namespace aco
