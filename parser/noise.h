// Tells code from what a game writes to the same log, by the look of a line alone.
#pragma once

#include <string>
#include <string_view>

namespace aco {

/// Whether the line starts as one of IR, NIR or a log's dump may. Some, such as the fields of NIR's header, look like
/// anything, and are not recognised.
bool may_be_code(std::string_view line);

/// Where a line of a dump starts, if it surely follows text that lacked its newline; else 0.
size_t find_glued_code(std::string_view line);

/// Empties the lines in the middle of each long run that has no sign of code. Lines keep their numbers. One says what
/// was done, which no reader of bare IR or NIR accepts.
void thin_out_noise(std::string& text);

}  // namespace aco
