#include "parser/cleaner.h"

#include <algorithm>
#include <cstring>

#include "compiler/syntax/keywords.h"
#include "parser/log.h"

namespace aco {
namespace {

constexpr size_t none = std::string_view::npos;

// ---- Characters ----

struct Replacement {
  std::string_view from;
  std::string_view to;
};

constexpr Replacement replacements[] = {
    {"\u00a0", " "}, {"\u2007", " "}, {"\u202f", " "}, {"\u200b", ""}, {"\ufeff", ""},
};
constexpr char escape = '\x1b';

/// Programs that colour their output also erase the rest of the line, as grep and GCC do.
size_t colour_code_length(std::string_view text) {
  if (!text.starts_with("\x1b[")) return 0;
  const size_t end = text.find_first_not_of("0123456789;:", 2);
  return end != none && (text[end] == 'm' || text[end] == 'K') ? end + 1 : 0;
}

Replacement replacement_at(std::string_view text) {
  if (text.front() == escape) return {text.substr(0, colour_code_length(text)), ""};
  if (static_cast<uint8_t>(text.front()) >= 0x80)
    for (const Replacement& replacement : replacements)
      if (text.starts_with(replacement.from)) return replacement;
  return {};
}

void clean_characters(std::string& text, size_t start) {
  const auto occurs = [&](char byte) { return text.find(byte, start) != none; };
  if (!occurs('\n')) std::replace(text.begin() + static_cast<ptrdiff_t>(start), text.end(), '\r', '\n');
  if (!occurs(escape) && std::ranges::none_of(replacements, [&](Replacement each) { return occurs(each.from[0]); }))
    return;

  char* end = text.data() + start;
  for (std::string_view rest = std::string_view(text).substr(start); !rest.empty();) {
    const Replacement replacement = replacement_at(rest);
    if (replacement.from.empty()) *end++ = rest.front();
    end = std::ranges::copy(replacement.to, end).out;
    rest.remove_prefix(std::max<size_t>(replacement.from.size(), 1));
  }
  text.resize(end - text.data());
}

// ---- What stands before a line ----

/// How the first line of a program starts, if it is not from a log.
constexpr std::string_view openings[] = {nir_opening, keywords::stage_line, ".version ", "#version "};

size_t find_opening(std::string_view line) {
  size_t first = none;
  for (const std::string_view opening : openings)
    first = std::min(first, line.find(opening));
  return first;
}

template <typename Predicate>
std::string_view take_while(std::string_view& text, Predicate is_wanted) {
  const std::string_view taken(text.begin(), std::ranges::find_if_not(text, is_wanted));
  text.remove_prefix(taken.size());
  return taken;
}

bool is_calendar_word(std::string_view word) {
  constexpr std::string_view words[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov",
                                        "Dec", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun", "AM",  "PM"};
  return std::ranges::count(words, word) != 0;
}

/// The line without the prefix, if it has it. Numbers, dates and the blanks that align them may differ.
std::string_view without_prefix(std::string_view line, std::string_view prefix) {
  const std::string_view gap = prefix.substr(prefix.find_last_not_of(" \t\r") + 1);
  prefix.remove_suffix(gap.size());
  std::string_view rest = line;
  while (!prefix.empty()) {
    take_while(prefix, is_space);
    take_while(rest, is_space);
    if (!take_while(prefix, is_digit).empty()) {
      if (take_while(rest, is_digit).empty()) return line;
    } else if (const std::string_view word = take_while(prefix, is_letter); !word.empty()) {
      const std::string_view other = take_while(rest, is_letter);
      if (word != other && !(is_calendar_word(word) && is_calendar_word(other))) return line;
    } else {
      if (!rest.starts_with(prefix.front())) return line;
      prefix.remove_prefix(1);
      rest.remove_prefix(1);
    }
  }
  return rest.starts_with(gap) ? rest.substr(gap.size()) : rest;
}

/// A test's comments may well quote a title.
bool is_comment(std::string_view text) {
  return trim(text).starts_with(';') || contains(text, "//") || contains(text, "/*") || contains(text, " ; ");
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

bool is_fence(std::string_view line) { return trim(line).starts_with("```") || trim(line).starts_with("~~~"); }

/// Whether the text is prose around fenced code, and not code with a fence in a comment.
bool opens_with_fence(Excerpt rest) {
  bool is_inside = false;
  bool has_fence = false;
  while (!rest.empty()) {
    const std::string_view line = trim(rest.take_line());
    if (find_opening(line) == 0) return is_inside;
    is_inside ^= is_fence(line);
    has_fence |= is_inside;
  }
  return has_fence;
}

}  // namespace

void TextCleaner::clean(std::string& text, size_t start) {
  clean_characters(text, start);
  clean_lines(text, start);
  if (text.find("```", start) != none || text.find("~~~", start) != none) remove_fences(text, start);
}

void TextCleaner::clean_lines(std::string& text, size_t start) {
  shorten_lines(text, start, [&](std::string_view line) {
    while (line.ends_with('\r'))
      line.remove_suffix(1);
    if (awaits_opening() || may_end_with_title(line)) learn_prefix(line);
    return prefix_.empty() ? line : without_prefix(line, prefix_);
  });
}

void TextCleaner::learn_prefix(std::string_view line) {
  size_t length = find_title(line);
  const bool is_title = length != none;
  has_seen_title_ |= is_title;
  if (!is_title) {
    if (!awaits_opening()) return;
    ++lines_seen_;
    length = find_opening(line);
    // Hand-written IR has no first line that we know.
    if (length == none && prefix_.empty() && line.starts_with('>'))
      prefix_ = line.substr(0, line.find_first_not_of("> "));
    if (length == none) return;
  }
  const std::string_view before = line.substr(0, length);
  if (is_comment(before)) return;
  prefix_ = trim(before).empty() ? "" : before;
  has_opening_ = true;
  has_title_ |= is_title;
}

/// The readers of a log skip the prose around its dumps themselves.
void TextCleaner::remove_fences(std::string& text, size_t start) const {
  const bool has_prose = !has_title_ && opens_with_fence({std::string_view(text).substr(start)});
  bool is_inside = false;
  shorten_lines(text, start, [&](std::string_view line) {
    is_inside ^= is_fence(line);
    return is_fence(line) || (has_prose && !is_inside) ? std::string_view() : line;
  });
}

}  // namespace aco
