// What stands before and after the code in the text of any form.
#pragma once

#include <span>
#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// Appends the directives and the stage line.
void print_directives(std::string& text, const Program& program);
/// Appends the rows and their title, if there is any data.
void print_constant_data(std::string& text, std::span<const uint8_t> data);

}  // namespace aco
