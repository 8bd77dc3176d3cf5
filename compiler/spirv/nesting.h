#pragma once

#include <optional>

#include "compiler/spirv/validation.h"

namespace aco::spirv {

/// Refuses types and control flow that nest too deeply for the validator, whose time grows steeply with both. The
/// module need not be valid, but must be made of whole instructions, which start at `bounds`.
std::optional<Fault> find_fault_of_nesting(std::span<const uint32_t> words, std::span<const size_t> bounds);

}  // namespace aco::spirv
