// The lines of a NIR dump before its declarations. Only they give a logged shader's sizes and float modes.
#pragma once

#include <string_view>

#include "compiler/ir/shader_info.h"
#include "parser/excerpt.h"

namespace aco {

/// The value of a `key: value` line; empty if there is none.
std::string_view nir_header_field(Excerpt nir, std::string_view key);

/// Adds what one field says to `info`, if anything.
void read_nir_field(std::string_view key, Cursor& value, bool is_fragment, ShaderInfo& info);

/// Adds what the header says to `info` and to the size of the constant data. A merged shader has a header for each of
/// its stages.
void read_nir_header(Excerpt nir, ShaderInfo& info, uint32_t& constant_bytes, Diagnostics& diagnostics);

}  // namespace aco
