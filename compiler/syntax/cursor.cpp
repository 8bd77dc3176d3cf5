#include "compiler/syntax/cursor.h"

#include <algorithm>
#include <charconv>

#include "compiler/support/spelling.h"

namespace aco {

void Cursor::expect_end() {
  if (!at_end()) fail_expecting("the end of the line");
}

std::string_view Cursor::peek_token() const {
  constexpr size_t longest = 60;
  const std::string_view text = rest().substr(0, longest);
  return text.substr(0, std::ranges::find_if(text, is_space) - text.begin());
}

std::optional<unsigned> Cursor::accept_one_of(Words words) {
  const std::string_view next = peek_word();
  if (next.empty()) return std::nullopt;
  const auto found =
      std::ranges::find_if(words, [&](std::string_view word) { return word.size() == next.size() && at(word); });
  if (found == words.end()) return std::nullopt;
  advance(next.size());
  return found - words.begin();
}

unsigned Cursor::one_of(Words words, std::string_view what) {
  if (const std::optional<unsigned> index = accept_one_of(words)) return *index;
  const std::string_view found = peek_word();
  if (found.empty()) {
    fail_expecting(fmt::format("a {}", what));
    return 0;
  }
  NearestName nearest(found);
  for (std::string_view candidate : words)
    if (!candidate.empty()) nearest.consider(candidate);
  fail("unknown {} '{}'{}", what, found, nearest.suggestion());
  return 0;
}

int64_t Cursor::any_number(int64_t min, int64_t max, std::string_view what) {
  const Location start = location();
  const bool negative = peek() == '-' && is_digit(peek(1));
  advance(negative);
  const int base = accept("0x") ? 16 : 10;
  const std::string_view text = rest();
  uint64_t magnitude = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), magnitude, base);
  if (end == text.data()) {
    fail_expecting(fmt::format("a number for {}", what));
    return min;
  }
  advance(end - text.data());
  const auto value = static_cast<int64_t>(negative ? 0 - magnitude : magnitude);
  if (status == std::errc() && magnitude <= INT64_MAX && value >= min && value <= max) return value;
  fail_at(start, "{} must be from {} to {}", what, min, max);
  return min;
}

void Cursor::fail_expecting_text(std::string_view wanted) { fail_expecting(fmt::format("'{}'", wanted)); }

void Cursor::fail_expecting(std::string_view what) {
  if (at_end())
    fail("expected {}, but the line ends", what);
  else
    fail("expected {}, but found '{}'", what, peek_token());
}

}  // namespace aco
