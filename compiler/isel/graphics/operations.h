// The operations of the graphics family, for its dispatch. Each returns false if it cannot select the instruction.
#pragma once

#include "compiler/isel/selector.h"

namespace aco::isel {

bool select_pixel_input(Selector& selector, const nir::Instruction& load);
bool select_derivative(Selector& selector, const nir::Instruction& derivative);
bool select_quad_coordinates(Selector& selector, const nir::Instruction& coordinates);
bool select_export(Selector& selector, const nir::Instruction& instruction);
bool select_dual_source_export(Selector& selector, const nir::Instruction& instruction);
bool select_output_store(Selector& selector, const nir::Instruction& store);
bool select_output_load(Selector& selector, const nir::Instruction& load);
bool begin_ordered_section(Selector& selector, const nir::Instruction& instruction);
bool end_ordered_section(Selector& selector);

/// The DPP word with which each lane reads the lane of its quad that `dpp::quad_perm` names, active or not.
inline Dpp16Fields within_quad(uint16_t permutation, const Target& target) {
  return {permutation, 0xf, 0xf, true, target.has(Feature::DppRowShare)};
}

inline bool is_top_level(const Selector& selector, const nir::Instruction& instruction) {
  return !selector.structure()[selector.structure().block_of(instruction)].arm;
}

}  // namespace aco::isel
