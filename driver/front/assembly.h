// SPIR-V as text, in the syntax of spirv-as.
#pragma once

#include <vector>

#include "parser/excerpt.h"

namespace aco {

struct Assembly {
  /// Empty after an error.
  std::vector<uint32_t> words;
  /// Where each instruction stands. Empty if that is not known.
  std::vector<uint32_t> lines;
};

/// Whether the first thing but comments is an OpCapability.
bool looks_like_spirv_assembly(Excerpt text);

/// The version is 1.6, unless a comment such as `; Version: 1.3` names another, as spirv-dis writes it.
Assembly assemble_spirv(Excerpt text, Diagnostics& diagnostics);

}  // namespace aco
