// A product with 1 is not quite a copy, since it flushes a denormal unless the mode keeps those both ways. It can go
// only if its source is canonical already, or if its reader flushes too.
#pragma once

#include "compiler/opt/peephole/editor.h"

namespace aco::opt {

/// Whether the opcode takes and gives a denormal as it is, whatever the mode says.
bool passes_denormals(Opcode opcode, const Target& target);
/// Whether the opcode reads a denormal of that type as zero.
bool flushes_sources(const Editor& editor, Opcode opcode, ValueType type);
/// Whether a product with 1 would leave the value as it is.
bool is_canonical(const Editor& editor, const Source& source, ValueType type);

}  // namespace aco::opt
