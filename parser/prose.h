// Finds a program in a bug report or a mail. The readers of a log skip the prose around its dumps themselves.
#pragma once

#include <string>

namespace aco {

/// If a program is quoted with `>`, and none stands outside the quotes, this empties the other lines from `start` on.
void remove_unquoted_prose(std::string& text, size_t start);

/// Empties the lines of Markdown's fences. If `has_prose`, and the text is not code with a fence in a comment, it also
/// empties what is outside them, and the blocks that hold no program, such as a command.
void remove_fences(std::string& text, size_t start, bool has_prose);

}  // namespace aco
