// Undoes what terminals, loggers, editors and bug trackers do to a text, so that no reader needs to know of it.
#pragma once

#include <string>
#include <string_view>

namespace aco {

/// Removes colour codes, byte order marks, carriage returns, prose, and what stands before a line: quote marks, a
/// timestamp, a logger's tag, or a game's unfinished line. Spaces that do not break become plain ones. Lines keep their
/// numbers.
class TextCleaner {
public:
  /// Cleans the whole lines from `start` on. A long text may come in pieces.
  void clean(std::string& text, size_t start = 0);
  /// Whether any line so far has ended with a dump's title, if only in a comment.
  bool has_seen_title() const { return has_seen_title_; }

private:
  /// Looking for a program's first line is slow, and what a person pastes has it early.
  static constexpr size_t lines_with_openings = 200;

  bool awaits_opening() const { return !has_opening_ && lines_seen_ < lines_with_openings; }
  void clean_lines(std::string& text, size_t start);
  void learn_prefix(std::string_view line);

  /// What stood before the last line that we know to open a dump or a program.
  std::string prefix_;
  size_t lines_seen_ = 0;
  bool has_opening_ = false;
  bool has_title_ = false;
  bool has_seen_title_ = false;
};

}  // namespace aco
