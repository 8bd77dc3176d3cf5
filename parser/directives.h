// What the text of every form has: the lines that begin with `.`, Mesa's stage line, and constant data.
#pragma once

#include "compiler/ir/shader_info.h"
#include "compiler/syntax/keywords.h"
#include "parser/parser.h"

namespace aco {

/// The highest limits on registers that a user can state: as many as a wave can name on any chip.
inline constexpr unsigned highest_sgpr_limit = 106;
inline constexpr unsigned highest_vgpr_limit = 256;

/// Whether the cursor stands at a directive or a stage line.
inline bool at_directive(const Cursor& cursor) { return cursor.peek() == '.' || cursor.at(keywords::stage_line); }

inline std::vector<Cursor> find_directives(Excerpt text, Diagnostics& diagnostics) {
  return find_lines(text, {".", keywords::stage_line}, diagnostics);
}

/// The names of those that only an execution reads, and whether it stands at one.
Words scenario_directives();
bool at_scenario_directive(Cursor cursor);

/// Whether it stands at a directive that we know. In a log's noise, other lines may start with a full stop.
bool at_known_directive(Cursor cursor);

/// Reads a directive or a stage line into whichever of the two it concerns.
void read_directive(Cursor& cursor, Header& header, ShaderInfo& info);
/// Reads all that we know from a part of a log.
void read_known_directives(Excerpt text, Header& header, ShaderInfo& info, Diagnostics& diagnostics);

HardwareStage usual_hardware_stage(Flags<SoftwareStage, uint16_t> stages);

inline bool at_constant_row(const Cursor& cursor) { return cursor.peek() == '[' && is_digit(cursor.peek(1)); }
/// "[000032]  3f800000 00000000"
void read_constant_row(Cursor& cursor, std::vector<uint8_t>& data);

/// "8, 8, 1"
void read_workgroup(Cursor& cursor, ShaderInfo& info);
/// A number of bytes.
uint32_t read_size(Cursor& cursor, std::string_view what);

}  // namespace aco
