// How an access treats the caches, and its part in the memory model.
#pragma once

#include "compiler/ir/instruction.h"
#include "compiler/nir/indices.h"

namespace aco::isel {

/// The classes that barriers know the modes by. Memory that no shader writes while another reads it has none.
Flags<Storage> storage_of(nir::Modes modes);

/// Sets the cache bits or scope, the bit that makes an atomic return its old value, and the `MemorySync`. The
/// instruction, of any memory format, must have its opcode and its results.
void apply_policy(Instruction& instruction, Flags<Storage> storage, nir::AccessFlags access, const Target& target);

}  // namespace aco::isel
