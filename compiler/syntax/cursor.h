#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "compiler/support/diagnostics.h"

namespace aco {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_space(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// The spellings of an enumeration's members, in order.
using Words = std::span<const std::string_view>;

/// Reads one line from left to right. Only the line's first error is reported; from then on the cursor is at the
/// end, and reads give harmless values, so a caller need only check `failed` when it is done.
class Cursor {
public:
  Cursor(std::string_view line, uint32_t line_number, Diagnostics& diagnostics)
      : line_(line), line_number_(line_number), diagnostics_(&diagnostics) {}

  Location location() const { return {line_number_, static_cast<uint32_t>(position_ + 1)}; }
  std::string_view rest() const { return line_.substr(position_); }
  /// 0 past the end.
  char peek(size_t ahead = 0) const { return position_ + ahead < line_.size() ? line_[position_ + ahead] : '\0'; }
  void advance(size_t count = 1) { position_ += count; }
  /// Moves on by `count` characters, and returns a cursor for just those.
  Cursor take(size_t count) {
    Cursor part = *this;
    advance(count);
    part.line_ = line_.substr(0, position_);
    return part;
  }

  void skip_spaces() {
    while (is_space(peek()))
      advance();
  }
  /// Skips spaces, and tells whether at most a comment remains.
  bool at_end() {
    skip_spaces();
    return position_ >= line_.size() || peek() == ';' || (peek() == '/' && peek(1) == '/');
  }

  bool accept(char wanted) {
    if (peek() != wanted) return false;
    advance();
    return true;
  }
  bool accept(std::string_view wanted) {
    if (!rest().starts_with(wanted)) return false;
    advance(wanted.size());
    return true;
  }
  /// Like `accept`, but not the start of a longer word.
  bool accept_word(std::string_view wanted) { return !is_word_character(peek(wanted.size())) && accept(wanted); }
  /// Accepts a comma with any spaces around it.
  bool accept_comma() {
    skip_spaces();
    const bool found = accept(',');
    skip_spaces();
    return found;
  }
  void expect(std::string_view wanted);
  void expect_end();

  /// Letters, digits and underscores; empty if there are none.
  std::string_view peek_word() const {
    size_t length = 0;
    while (is_word_character(peek(length)))
      ++length;
    return line_.substr(position_, length);
  }
  std::string_view word() {
    const std::string_view found = peek_word();
    advance(found.size());
    return found;
  }
  /// All up to the next space, for messages and for names that hold punctuation.
  std::string_view peek_token() const;

  /// The index of the next word among `words`, if it is one.
  std::optional<unsigned> accept_one_of(Words words);
  /// Likewise, but another word is an error that names `what` was wanted.
  unsigned one_of(Words words, std::string_view what);

  /// A decimal or hexadecimal integer in a range. `what` names it in errors.
  int64_t number(int64_t min, int64_t max, std::string_view what);

  bool failed() const { return failed_; }
  template <typename... Args>
  void fail_at(Location place, fmt::format_string<Args...> text, const Args&... args) {
    if (!failed_) diagnostics_->error(place, text, args...);
    failed_ = true;
    position_ = line_.size();
  }
  template <typename... Args>
  void fail(fmt::format_string<Args...> text, const Args&... args) {
    fail_at(location(), text, args...);
  }
  /// "expected `what`, but found ..."
  void fail_expecting(std::string_view what);

private:
  std::string_view line_;
  size_t position_ = 0;
  uint32_t line_number_;
  bool failed_ = false;
  Diagnostics* diagnostics_;
};

}  // namespace aco
