// How the constant parameters of NIR's operations are written. One table serves parsing and printing.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/ir/shader_info.h"
#include "compiler/nir/instruction.h"
#include "compiler/syntax/cursor.h"

namespace aco::nir {

/// What stands before the value: "base", "io location".
std::string_view name_of(Index index);

/// Append "base=16" and "16". The stage decides what the locations of inputs and outputs are called.
void append_index(std::string& text, const Instruction& instruction, Index index, SoftwareStage stage);
void append_index_value(std::string& text, const Instruction& instruction, Index index, SoftwareStage stage);

/// Reads one of the indices of `instruction`, with its name, and sets it. Nothing if it has none of that name.
std::optional<Index> read_index(Cursor& cursor, Instruction& instruction, SoftwareStage stage);
/// "float32"
ScalarType read_scalar_type(Cursor& cursor);
/// "2D", if a dimension is next.
std::optional<SamplerDim> accept_dimension(Cursor& cursor);

}  // namespace aco::nir
