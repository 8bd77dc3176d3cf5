#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Whether a pixel shader must run its helper lanes: its header says so, or an instruction reads from quad neighbours.
bool needs_wqm(const Program& program);

/// Whether an image instruction takes derivatives of its coordinates from the lanes of a quad.
bool has_implicit_derivatives(Opcode opcode);

}  // namespace aco
