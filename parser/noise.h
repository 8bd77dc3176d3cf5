#pragma once

#include <string>

namespace aco {

/// Empties the lines in the middle of each long run that has no sign of code, such as a game's own log between two
/// shaders. Lines keep their numbers. One says what was done, which no reader of bare IR or NIR accepts.
void thin_out_noise(std::string& text);

}  // namespace aco
