#include "parser/cleaner.h"

#include <algorithm>

#include "parser/log.h"
#include "parser/noise.h"
#include "parser/prose.h"
#include "parser/values.h"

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

/// Programs that colour their output also erase the rest of the line, as grep and GCC do. `tput sgr0` also chooses the
/// usual character set.
size_t colour_code_length(std::string_view text) {
  if (text.starts_with("\x1b(B")) return 3;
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

/// The length of the first word, if that may be a hexadecimal number of fixed width; else 0.
size_t counter_length(std::string_view text) {
  const std::string_view word = take_while(text, is_word_character);
  return word.size() >= 4 && word.find_first_not_of("0123456789abcdefABCDEF") == none ? word.size() : 0;
}

/// The line without the prefix, if it has it. Numbers, dates and the blanks that align them may differ.
std::string_view without_prefix(std::string_view line, std::string_view prefix) {
  const std::string_view gap = prefix.substr(prefix.find_last_not_of(" \t\r") + 1);
  prefix.remove_suffix(gap.size());
  std::string_view rest = line;
  while (!prefix.empty()) {
    take_while(prefix, is_space);
    take_while(rest, is_space);
    if (const size_t digits = counter_length(prefix); digits != 0 && digits == counter_length(rest)) {
      prefix.remove_prefix(digits);
      rest.remove_prefix(digits);
    } else if (!take_while(prefix, is_digit).empty()) {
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

/// As in `MESA    : ` and `game: `, but not `v1: `.
bool starts_with_tag(std::string_view text) {
  const std::string_view word = take_while(text, is_word_character);
  return trim(text).starts_with(": ") && !is_class_name(word);
}

/// A hand-written program has no first line that we know. Its prefix is the shortest that has a time or such, that all
/// of its first lines share, and that leaves most of them looking like code.
std::string_view guess_prefix(Excerpt text) {
  constexpr size_t longest = 100;
  constexpr unsigned sampled_lines = 50;
  const std::string_view first = Excerpt(text).take_line().substr(0, longest);
  if (may_be_code(first)) return "";
  for (size_t gap = 0; (gap = first.find_first_of(" \t", gap)) != none;) {
    const std::string_view prefix = first.substr(0, ++gap);
    // With fewer digits it may be a slip in the code. A logger's tag would pass for a label.
    if (std::ranges::count_if(prefix, is_digit) < 3 || starts_with_tag(trim(first.substr(gap)))) continue;
    int votes = 0;
    Excerpt rest = text;
    for (unsigned count = 0; count < sampled_lines && !rest.empty(); ++count) {
      const std::string_view line = rest.take_line();
      const std::string_view code = without_prefix(line, prefix);
      if (code.size() == line.size() && !trim(line).empty()) return "";
      if (!trim(code).empty()) votes += may_be_code(code) ? 1 : -1;
    }
    if (votes > 0) return prefix;
  }
  return "";
}

/// A test's comments may well quote a title.
bool is_comment(std::string_view text) {
  return trim(text).starts_with(';') || (contains(text, "//") && !contains(text, "://")) || contains(text, "/*") ||
         contains(text, " ; ");
}

}  // namespace

void TextCleaner::clean(std::string& text, size_t start) {
  clean_characters(text, start);
  if (lines_seen_ == 0 && !has_opening_) {
    remove_unquoted_prose(text, start);
    prefix_ = guess_prefix({std::string_view(text).substr(start)});
  }
  clean_lines(text, start);
  if (text.find("```", start) != none || text.find("~~~", start) != none) remove_fences(text, start, !has_title_);
}

void TextCleaner::clean_lines(std::string& text, size_t start) {
  shorten_lines(text, start, [&](std::string_view line) {
    while (line.ends_with('\r'))
      line.remove_suffix(1);
    if (awaits_opening() || may_end_with_title(line)) learn_prefix(line);
    if (!prefix_.empty()) line = without_prefix(line, prefix_);
    if (!has_title_ || line.empty() || is_space(line.front())) return line;
    const size_t glued = find_glued_code(line);
    return is_comment(line.substr(0, glued)) ? line : line.substr(glued);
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

}  // namespace aco
