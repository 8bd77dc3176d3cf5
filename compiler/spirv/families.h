// The translation of the instructions inside blocks. Each function returns false for those that are not its own.
#pragma once

#include "compiler/spirv/frame.h"

namespace aco::spirv {

bool translate_arithmetic(Frame& frame, const Instruction& instruction);
bool translate_products(Frame& frame, const Instruction& instruction);
bool translate_composites(Frame& frame, const Instruction& instruction);
bool translate_memory(Frame& frame, const Instruction& instruction);
bool translate_atomics(Frame& frame, const Instruction& instruction);
bool translate_images(Frame& frame, const Instruction& instruction);
bool translate_lanes(Frame& frame, const Instruction& instruction);
bool translate_extended(Frame& frame, const Instruction& instruction);

/// The scope that a constant names.
nir::MemoryScope scope_of(const Frame& frame, uint32_t id);

}  // namespace aco::spirv
