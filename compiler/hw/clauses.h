#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Groups memory instructions with s_clause.
void form_clauses(Program& program, PassContext& context);

}  // namespace aco
