// How a program takes its arguments, and how it ends or hands the wave on.
#pragma once

#include "compiler/isel/selector.h"

namespace aco::isel {

/// Emits p_startpgm and the set-up of scratch, and fills `Selector::arguments`.
void receive_arguments(Selector& selector, const nir::Shader& first);

/// Sets `pixel_input_enables` from the arguments' roles, and reports a choice that the hardware cannot supply.
void state_pixel_inputs(Selector& selector);

/// As `Selector::argument`, for what the stage itself needs.
Operand stage_argument(Selector& selector, nir::Role role, const nir::Shader& shader, std::string_view reader);

/// Ends the code that belongs to the current entry, whose last shader has just been selected.
void end_program(Selector& selector);

}  // namespace aco::isel
