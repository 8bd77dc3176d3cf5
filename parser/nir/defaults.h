// What an operation in the short form gets for the sizes and indices that it leaves out.
#pragma once

#include "parser/nir/declarations.h"

namespace aco::nir {

using IndexSet = Flags<Index, uint64_t>;

/// The `range` of a load that may read all there is.
inline constexpr uint32_t whole_range = UINT32_MAX;

/// The size of an intrinsic's or texture operation's result, for what the table leaves open.
WrittenSize usual_size(const Instruction& instruction, std::span<const Argument> arguments, const Target& target,
                       bool is_portable);

/// Sets the indices that were not `given`. The instruction has its sources and its size.
void set_default_indices(Instruction& instruction, IndexSet given, SoftwareStage stage);

}  // namespace aco::nir
