#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/support/diagnostics.h"

namespace aco {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_space(char c) { return c <= ' ' && (c == ' ' || c == '\t' || c == '\r'); }

inline constexpr auto word_characters = [] {
  std::array<bool, 256> table{};
  for (char c = '0'; c <= 'z'; ++c)
    table[c] = is_letter(c) || is_digit(c);
  return table;
}();
constexpr bool is_word_character(char c) { return word_characters[static_cast<uint8_t>(c)]; }

constexpr bool is_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return is_digit(c); });
}

/// How many spaces a text starts with. NIR is indented deeply, so this takes them four at a time.
inline size_t indentation_of(std::string_view text) {
  size_t count = 0;
  while (count + 4 <= text.size() && std::memcmp(text.data() + count, "    ", 4) == 0)
    count += 4;
  while (count < text.size() && is_space(text[count]))
    ++count;
  return count;
}

/// The spellings of an enumeration's members, in order.
using Words = std::span<const std::string_view>;

/// Reads one line from left to right. Only the line's first error is reported; from then on the cursor is at the
/// end, and reads give harmless values, so a caller need only check `failed` when it is done.
///
/// What takes a text or a range to compare with is always inlined, since these are nearly always literals.
class Cursor {
public:
  Cursor(std::string_view line, uint32_t line_number, Diagnostics& diagnostics)
      : start_(line.data()),
        next_(start_),
        end_(start_ + line.size()),
        line_number_(line_number),
        diagnostics_(&diagnostics) {}

  Location location() const { return {line_number_, static_cast<uint32_t>(next_ - start_ + 1)}; }
  std::string_view rest() const { return {next_, end_}; }
  /// 0 past the end.
  char peek() const { return next_ != end_ ? *next_ : '\0'; }
  char peek(size_t ahead) const { return ahead < rest().size() ? next_[ahead] : '\0'; }
  /// It stops at the end.
  void advance(size_t count = 1) { next_ += std::min(count, rest().size()); }
  /// Moves on by `count` characters, and returns a cursor for just those.
  Cursor take(size_t count) {
    Cursor part = *this;
    advance(count);
    part.end_ = next_;
    return part;
  }

  void skip_spaces() { next_ = end_of_run(is_space); }
  /// The same, and quicker for the start of a line.
  void skip_indentation() { advance(indentation_of(rest())); }
  /// Skips spaces, and tells whether at most a comment remains.
  bool at_end() {
    skip_spaces();
    return next_ == end_ || *next_ == ';' || at("//");
  }

  [[gnu::always_inline]] bool at(std::string_view wanted) const {
    if (wanted.size() > rest().size()) return false;
    return wanted.empty() || (*next_ == wanted.front() && std::memcmp(next_, wanted.data(), wanted.size()) == 0);
  }
  /// Like `at`, but not the start of a longer word.
  [[gnu::always_inline]] bool at_word(std::string_view wanted) const {
    return at(wanted) && !is_word_character(peek(wanted.size()));
  }

  bool accept(char wanted) {
    if (next_ == end_ || *next_ != wanted) return false;
    ++next_;
    return true;
  }
  [[gnu::always_inline]] bool accept(std::string_view wanted) {
    if (!at(wanted)) return false;
    next_ += wanted.size();
    return true;
  }
  [[gnu::always_inline]] bool accept_word(std::string_view wanted) {
    if (!at_word(wanted)) return false;
    next_ += wanted.size();
    return true;
  }
  /// Accepts a comma with any spaces around it.
  bool accept_comma() {
    skip_spaces();
    if (!accept(',')) return false;
    skip_spaces();
    return true;
  }
  [[gnu::always_inline]] void expect(std::string_view wanted) {
    if (!accept(wanted)) fail_expecting_text(wanted);
  }
  void expect_end();

  /// Letters, digits and underscores; empty if there are none.
  std::string_view peek_word() const { return {next_, end_of_run(is_word_character)}; }
  std::string_view word() {
    const std::string_view found = peek_word();
    next_ += found.size();
    return found;
  }
  /// All up to the next space, for messages and for names that hold punctuation.
  std::string_view peek_token() const;

  /// The index of the next word among `words`, if it is one.
  std::optional<unsigned> accept_one_of(Words words);
  /// Likewise, but another word is an error that names `what` was wanted.
  unsigned one_of(Words words, std::string_view what);

  /// A decimal or hexadecimal integer in a range. `what` names it in errors.
  [[gnu::always_inline]] int64_t number(int64_t min, int64_t max, std::string_view what) {
    // Nearly every number is a few decimal digits, and in its range.
    constexpr ptrdiff_t most_digits = 18;
    uint64_t magnitude = 0;
    const char* end = next_;
    for (; end != end_ && is_digit(*end); ++end)
      magnitude = 10 * magnitude + (*end - '0');
    const auto value = static_cast<int64_t>(magnitude);
    if (end == next_ || end - next_ > most_digits || value < min || value > max || (!value && peek(1) == 'x'))
      return any_number(min, max, what);
    next_ = end;
    return value;
  }

  bool failed() const { return failed_; }
  template <typename... Args>
  [[gnu::cold]] void fail_at(Location place, fmt::format_string<Args...> text, const Args&... args) {
    if (!failed_) diagnostics_->error(place, text, args...);
    failed_ = true;
    next_ = end_;
  }
  template <typename... Args>
  [[gnu::cold]] void fail(fmt::format_string<Args...> text, const Args&... args) {
    fail_at(location(), text, args...);
  }
  /// "expected `what`, but found ..."
  [[gnu::cold]] void fail_expecting(std::string_view what);

private:
  [[gnu::always_inline]] const char* end_of_run(bool (&belongs)(char)) const {
    const char* end = next_;
    while (end != end_ && belongs(*end))
      ++end;
    return end;
  }
  int64_t any_number(int64_t min, int64_t max, std::string_view what);
  [[gnu::cold]] void fail_expecting_text(std::string_view wanted);

  const char* start_;
  const char* next_;
  const char* end_;
  uint32_t line_number_;
  bool failed_ = false;
  Diagnostics* diagnostics_;
};

}  // namespace aco
