#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// Whose code a program is. In code from elsewhere, breaking a rule that Mesa 25.0 or LLVM breaks is only a warning.
enum class Author : uint8_t { ThisCompiler, Other };

/// Reports every way in which the program breaks the rules of its form.
void verify_program(Program& program, PassContext& context, Author author = Author::ThisCompiler);

/// Checks only what it takes to execute the program: that its values are defined, its instructions have the right
/// shapes, its registers exist and its CFG is whole.
void verify_structure(Program& program, PassContext& context);

// These two need a valid program in hardware form.

/// Reports each path on which an operation is needed before a wait has proved it finished.
void verify_waits(const Program& program, Author author, Diagnostics& diagnostics);
/// Reports each path on which a hazard has no cure.
void verify_hazards(const Program& program, Author author, Diagnostics& diagnostics);

}  // namespace aco
