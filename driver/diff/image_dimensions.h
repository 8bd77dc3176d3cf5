// Before gfx10, machine code does not show an image's dimension, and so how many addresses an instruction takes.
#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Gives each image instruction of `decoded` the dimension of its counterpart in `model`. False if some instruction
/// has several possible counterparts that disagree, so that one was guessed.
bool borrow_image_dimensions(Program& decoded, const Program& model);

}  // namespace aco
