#pragma once

#include <string>
#include <vector>

#include "compiler/nir/module.h"

namespace aco {

/// Appends the whole state of a program that is NIR: directives, arguments, shaders as Mesa prints them, constant data.
void print_nir(std::string& text, const Program& program);

/// Distinct words for the names of a shader's functions, which may be any text.
std::vector<std::string> spell_function_names(const nir::Shader& shader);

/// A line for each instruction and marker of the body, with no indentation or newline.
std::vector<std::string> spell_body(const nir::Shader& shader, std::span<const std::string> function_names);

}  // namespace aco
