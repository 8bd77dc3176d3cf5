#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/cursor.h"

namespace aco {

/// Some whole lines of the input.
struct Excerpt {
  std::string_view text;
  uint32_t first_line = 1;

  bool empty() const { return text.empty(); }

  /// Takes the first line off, and returns it without its newline.
  std::string_view take_line() {
    ++first_line;
    const void* newline = empty() ? nullptr : std::memchr(text.data(), '\n', text.size());
    const std::string_view line(text.data(), newline ? static_cast<const char*>(newline) - text.data() : text.size());
    text.remove_prefix(line.size() + (newline != nullptr));
    return line;
  }

  Cursor take_line(Diagnostics& diagnostics) {
    const uint32_t number = first_line;
    return {take_line(), number, diagnostics};
  }

  /// Likewise, with the cursor past the indentation.
  Cursor take_indented_line(Diagnostics& diagnostics) {
    Cursor cursor = take_line(diagnostics);
    cursor.skip_indentation();
    return cursor;
  }

  /// Takes off `size` characters, which end with a line.
  void skip(size_t size);

  /// The lines before `later`, which is what some calls of `take_line` left of this excerpt.
  Excerpt before(const Excerpt& later) const { return {text.substr(0, text.size() - later.text.size()), first_line}; }
};

/// A cursor for each line that starts with one of the openings, past its indentation, in order. Where such lines are
/// rare, this is much quicker than taking every line.
std::vector<Cursor> find_lines(Excerpt text, std::initializer_list<std::string_view> openings,
                               Diagnostics& diagnostics);

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

/// A line of IR up to its `;` or `//`.
inline std::string_view before_comment(std::string_view line) {
  return line.substr(0, std::min(line.find(';'), line.find("//")));
}

inline std::string_view trim_end(std::string_view text) {
  while (!text.empty() && is_space(text.back()))
    text.remove_suffix(1);
  return text;
}

inline std::string_view trim(std::string_view text) {
  text.remove_prefix(indentation_of(text));
  return trim_end(text);
}

/// Rewrites each line from `start` on as the part of it that `shorten` returns.
template <typename Shortener>
void shorten_lines(std::string& text, size_t start, Shortener shorten) {
  char* end = text.data() + start;
  for (Excerpt rest{std::string_view(text).substr(start)}; !rest.empty();) {
    const std::string_view whole = rest.take_line();
    const bool has_newline = whole.data() + whole.size() != rest.text.data();
    const std::string_view line = shorten(whole);
    if (!line.empty() && line.data() != end) std::memmove(end, line.data(), line.size());
    end += line.size();
    if (has_newline) *end++ = '\n';
  }
  text.resize(end - text.data());
}

}  // namespace aco
