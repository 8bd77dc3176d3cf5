#pragma once

#include "compiler/isel/parts/part_builder.h"

namespace aco::isel {

/// The value of an attribute whose element is at `place`: a vector as large as the attribute's registers.
Operand fetch_attribute(PartBuilder& builder, const part::Attribute& attribute, const PartBuilder::BufferPlace& place);

}  // namespace aco::isel
