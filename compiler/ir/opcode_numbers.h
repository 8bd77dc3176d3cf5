#pragma once

#include <optional>

#include "compiler/ir/opcode.h"

namespace aco {

/// The machine instruction that has this number within its format on the chip. Of two such rows, the first.
std::optional<Opcode> find_opcode(Format format, unsigned number, const Chip& chip);

}  // namespace aco
