#pragma once

#include <optional>

#include "compiler/spirv/validation.h"

namespace aco::spirv {

/// Refuses what would take the validator too long: types and control flow that nest too deeply, and huge inputs and
/// outputs. The module need not be valid, but must be made of whole instructions, which start at `bounds`.
std::optional<Fault> find_fault_of_size(std::span<const uint32_t> words, std::span<const size_t> bounds);

}  // namespace aco::spirv
