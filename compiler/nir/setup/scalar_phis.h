#pragma once

#include "compiler/nir/module.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

void split_phis(Program& program, PassContext& context);
/// Splits every vector phi, whether or not that is better.
void split_all_phis(Shader& shader, PassContext& context);

}  // namespace aco::nir
