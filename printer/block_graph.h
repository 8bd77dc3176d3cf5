#pragma once

#include <string>

#include "compiler/nir/module.h"

namespace aco {

/// Appends a comment with a line for each block of a shader: its size, its loop, and its edges.
void print_block_graph(std::string& text, const nir::Shader& shader);

}  // namespace aco
