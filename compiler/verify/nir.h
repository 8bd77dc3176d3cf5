#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Reports what a program that is NIR does against the rules that its passes and selection rely on.
void verify_nir(const Program& program, PassContext& context);

}  // namespace aco
