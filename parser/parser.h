#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"
#include "parser/log.h"

namespace aco {

/// What a dump says, or shows, about how to read it.
struct Header {
  /// From `.gfx`.
  const Chip* chip = nullptr;
  /// From `.wave`, or else from the size of the lane masks.
  std::optional<unsigned> wave_size;
  /// From `.after`; empty if there is none. The caller looks it up in the pass table.
  std::string_view last_pass;
  Location last_pass_location;
  /// Whether the dump names these itself.
  bool has_stage = false;
  bool has_hardware_stage = false;
  bool has_float_mode = false;
  /// Whether it is NIR with a `portable: true` line.
  bool is_portable = false;
  /// Likewise `pipeline: mali`.
  bool is_for_mali = false;
  /// Where the directives start that only an execution reads, such as `.arg`.
  std::vector<Cursor> scenario;
};

/// Reads the directives of a dump of ACO IR, and skims its instructions if none gives the wave size.
Header read_header(const Dump& dump, Diagnostics& diagnostics);

/// Whether every temporary that a text of ACO IR defines has a register.
bool results_have_registers(Excerpt text);

/// What the rest of a log says about a shader whose code is read from its disassembly.
ShaderInfo read_shader_info(const ShaderText& shader, Level level, Diagnostics& diagnostics);

/// Parses a dump of ACO IR as a program of the given form, and infers what the text leaves out. Sizes and float
/// modes come from directives, or else from the shader's NIR. It reports every error that it can find, and returns
/// a program only if there was none. That program can be printed; it must be verified before a pass sees it.
std::optional<Program> parse_program(const ShaderText& shader, const Dump& dump, Target target, Form form,
                                     Diagnostics& diagnostics);

}  // namespace aco
