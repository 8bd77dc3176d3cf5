// The parts of the subgroup family, and what they share.
#pragma once

#include "compiler/isel/selector.h"

namespace aco::isel {

/// Shuffles, swizzles, rotations and reads of one lane.
bool select_lane_move(Selector& selector, const nir::Instruction& instruction);
/// Reductions and scans.
bool select_reduction(Selector& selector, const nir::Instruction& instruction);
bool select_matrix_product(Selector& selector, const nir::Instruction& instruction);

/// Defines the result by applying `change` to each component of the first source. A boolean goes through it as a
/// dword of 0 or -1.
template <typename Change>
void map_components(Selector& selector, const nir::Instruction& instruction, Change change) {
  Operand results[nir::max_components];
  for (unsigned i = 0; i < instruction.components; ++i) {
    const nir::Source component = instruction.sources[0].component(i);
    if (instruction.bits != 1) {
      results[i] = change(selector.get(component), i);
      continue;
    }
    const Operand changed = change(selector.alu(Opcode::v_cndmask_b32, {0, -1, selector.mask(component)}), i);
    if (changed.is_vgpr())
      selector.define_mask(instruction, selector.alu(Opcode::v_cmp_lg_u32, {0, changed}), i);
    else
      selector.define_bit(instruction, selector.alu(Opcode::s_cmp_lg_u32, {0, changed}), i);
  }
  if (instruction.bits != 1) selector.define_components(instruction, {results, instruction.components});
}

/// Defines the result as the first source.
void pass_through(Selector& selector, const nir::Instruction& instruction);

/// Applies `change` to each dword of a value of at most two, which it gets in a VGPR with the dword's number.
template <typename Change>
Operand map_dwords(Emitter& emitter, Operand value, Change change) {
  if (value.bytes() <= 4) return change(emitter.in_vgprs(value), 0);
  const std::span<const Operand> dwords = emitter.split(value, 4);
  return emitter.concatenate({change(emitter.in_vgprs(dwords[0]), 0), change(emitter.in_vgprs(dwords[1]), 1)});
}

}  // namespace aco::isel
