#pragma once

#include <optional>

#include "compiler/codec/machine_code.h"
#include "parser/excerpt.h"

namespace aco {

/// The words and the constant data in a log's disassembly. The assembly beside them is not read.
std::optional<MachineCode> read_disassembly(Excerpt dump, Diagnostics& diagnostics);

}  // namespace aco
