// One function selects each family of operations. It returns false, before or after emitting anything, if it cannot
// select the instruction for the target; the caller then reports that.
#pragma once

#include "compiler/nir/instruction.h"
#include "compiler/target/target.h"

namespace aco::isel {

class Selector;

bool select_alu(Selector& selector, const nir::Instruction& instruction);
bool select_texture(Selector& selector, const nir::Instruction& instruction);
bool select_memory(Selector& selector, const nir::Instruction& instruction);
bool select_image(Selector& selector, const nir::Instruction& instruction);
bool select_subgroup(Selector& selector, const nir::Instruction& instruction);
bool select_graphics(Selector& selector, const nir::Instruction& instruction);
bool select_system(Selector& selector, const nir::Instruction& instruction);

/// Whether the result of an ALU operation belongs in the scalar bank if all its sources are there.
bool has_scalar_form(const nir::Instruction& instruction, const Target& target);
/// Whether one instruction computes two components of 16 bits.
bool has_packed_form(nir::Op op, const Target& target);

}  // namespace aco::isel
