#pragma once

#include "compiler/ir/program.h"
#include "compiler/target/occupancy.h"

namespace aco {

/// What a shader's header asks for: everything but its registers and spill slots.
Resources declared_resources(const ShaderInfo& info);

/// The registers and memory that a program with assigned registers uses. Spill slots count towards its scratch.
Resources resources_of(const Program& program);

inline bool is_spill_store(const Instruction& instruction) {
  return instruction.has(Trait::Store) && instruction.sync().storage.has(Storage::VgprSpill);
}

}  // namespace aco
