// Inputs and outputs. The shader works on local copies, which are filled when it starts and stored when it ends.
#pragma once

#include "compiler/spirv/pointers.h"

namespace aco::spirv {

/// These move only what the shader may read or write, so all of it must be translated first.
void load_input(Frame& frame, Variable& input);
void store_output(Frame& frame, Variable& output);

/// Reads an input with other barycentrics. `where` is their source, if they take one.
std::span<Node* const> interpolate(Frame& frame, Pointer input, Op barycentrics, Node* where);

}  // namespace aco::spirv
