// Reads NIR: Mesa's dumps, our own, and the short form that is written by hand.
#pragma once

#include <optional>

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"
#include "parser/log.h"

namespace aco {

/// Whether a text with no title is NIR, not ACO IR.
bool is_nir(Excerpt text);

/// Parses a shader's bare dump or its NIR dumps as a program in `Form::Input`. Of the dump that follows Mesa's NIR it
/// reads the stage line, `p_startpgm` and the constant data. It reports every error that it can find, and returns a
/// program only if there was none. That program can be printed; it must be verified before a pass sees it.
std::optional<Program> parse_nir(const ShaderText& shader, Target target, Diagnostics& diagnostics);

}  // namespace aco
