// Operations that do not go component by component.
#pragma once

#include "compiler/isel/selector.h"

namespace aco::isel::alu {

/// Whether it only puts the bits of its sources in another order or shape.
bool is_move(const nir::Instruction& instruction);
void select_move(Selector& selector, const nir::Instruction& instruction);

/// Whether packed math computes its components two at a time.
bool is_packed(const nir::Instruction& instruction, const Target& target);
void select_packed(Selector& selector, const nir::Instruction& instruction);

void select_cube(Selector& selector, const nir::Instruction& instruction);
void select_quad_sad(Selector& selector, const nir::Instruction& instruction);

}  // namespace aco::isel::alu
