// The buffer descriptors that the compiler makes for itself.
#pragma once

#include "compiler/ir/builder.h"

namespace aco {

/// The last dword of a descriptor for plain bytes, whose third dword is their number.
uint32_t raw_buffer_format(const Target& target);

/// Defines the descriptor through which scratch is reached before gfx9. `ring` is the driver's argument, or undefined
/// if the loader is to give the ring's address. Unless `wave_offset` is undefined, it is added to the base.
void build_scratch_descriptor(Builder& builder, Definition descriptor, Operand ring, Operand wave_offset);

}  // namespace aco
