// The text of `IoSemantics`: `VARYING_SLOT_VAR0 slots=1 mediump`.
#pragma once

#include <string>

#include "compiler/ir/shader_info.h"
#include "compiler/nir/op.h"
#include "compiler/syntax/cursor.h"

namespace aco::nir {

/// The operation and the stage tell whether a location is a vertex attribute, a varying slot or a fragment result.
void append_io_semantics(std::string& text, IoSemantics semantics, Op op, SoftwareStage stage);
IoSemantics read_io_semantics(Cursor& cursor, Op op, SoftwareStage stage);

/// The location that is called `VAR0`, `GENERIC0` or `DATA0`.
unsigned first_generic_location(Op op, SoftwareStage stage);

}  // namespace aco::nir
