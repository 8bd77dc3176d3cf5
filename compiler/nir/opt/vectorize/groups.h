// Finds the accesses of a block that differ only by constants, and that may change places with all between them.
#pragma once

#include "compiler/nir/opt/accesses.h"

namespace aco::nir {

struct GroupMember {
  Instruction* access;
  /// In the body.
  uint32_t position;
  /// The constant of its offset, and that plus its size.
  int64_t begin;
  int64_t end;
};

struct AccessGroup {
  AddressSpace space;
  /// That of its offsets' terms.
  uint64_t stride;
  /// There are at least two, in the order of the body. If they move, all have one operation and the same flags.
  std::span<GroupMember> members;
};

enum class Motion : uint8_t {
  None,        ///< Loads and stores that stay where they are, so that nothing between them matters.
  LoadsUp,     ///< Each may move up to any earlier member.
  StoresDown,  ///< Each may move down to any later member. They do not overlap.
};

/// The groups hold for one kind of motion at a time: a load that rises could meet a store that sinks.
ArenaVector<AccessGroup> find_access_groups(const Shader& shader, Motion motion, Arena& scratch);

/// Whether nothing writes what it loads.
bool reads_constant_memory(const Instruction& load);

}  // namespace aco::nir
