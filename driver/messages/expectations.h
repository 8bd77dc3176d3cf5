// Tests of diagnostics, written as for `mlir-opt --verify-diagnostics`:
//
//     v[0] = v_add_f33 v[1], v[2]  ; expected-error {{unknown opcode}}
//     ; expected-warning-re@+1 {{takes {{[0-9]+}} bytes}}
//
// The place is the comment's own line, `@+N`, `@-N`, `@above` or `@below` (the nearest line without an expectation),
// or `@unknown` (a message without a line).
#pragma once

#include <span>

#include "compiler/support/diagnostics.h"
#include "parser/log.h"

namespace aco {

/// Compares the messages about a text with those that its comments expect, and returns an error for each difference.
Diagnostics check_expectations(Excerpt text, std::span<const Diagnostic> messages);

}  // namespace aco
