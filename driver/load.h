// Gets a program from any dump that holds one: NIR, ACO IR, a log's disassembly, raw code or a shader in an ELF object.
#pragma once

#include <optional>

#include "parser/parser.h"

namespace aco {

/// Whether a dump holds what instructions are selected for.
bool is_input(const Dump& dump);

/// The chip and wave size that the input names or shows. Machine code shows its wave size only on a known chip, so
/// `chip` is the one that the user named, or null.
Header load_header(const ShaderText& shader, const Dump& dump, const Chip* chip, Diagnostics& diagnostics);

/// Parses text as a program of the given form, or decodes machine code to the hardware form. The program can be
/// printed; it must be verified before a pass sees it. In a binary file, its lines are byte offsets: see
/// `offset_for_line`.
std::optional<Program> load_program(const ShaderText& shader, const Dump& dump, Target target, Form form,
                                    Diagnostics& diagnostics);

}  // namespace aco
