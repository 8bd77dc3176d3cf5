#pragma once

#include <string>

#include "compiler/ir/program.h"

namespace aco {

/// Appends the whole state of a program that is NIR: directives, arguments, shaders as Mesa prints them, constant data.
void print_nir(std::string& text, const Program& program);

}  // namespace aco
