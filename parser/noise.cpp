#include "parser/noise.h"

#include <algorithm>
#include <cstring>

#include "compiler/syntax/keywords.h"
#include "parser/log.h"
#include "parser/symbols.h"
#include "parser/values.h"

namespace aco {
namespace {

constexpr size_t none = std::string_view::npos;

std::string_view first_word(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, is_word_character)};
}
std::string_view after_word(std::string_view text) { return trim(text.substr(first_word(text).size())); }

/// As in `[000064]  00000000 3f800000`.
bool is_constant_row(std::string_view text) {
  const size_t end = text.find_first_not_of("0123456789", 1);
  return text.starts_with('[') && end > 6 && end != none && text.substr(end).starts_with("] ");
}

/// As in `v1: %3` and `con 32x4 %3`.
bool starts_with_result(std::string_view text) {
  if (is_class_name(first_word(text))) return after_word(text).starts_with(':');
  if (first_word(text) == "con" || first_word(text) == "div") text = after_word(text);
  return !text.empty() && is_digit(text.front()) && text.substr(first_word(text).size()).starts_with(' ') &&
         after_word(text).starts_with('%');
}

/// Whether it is an instruction of IR or NIR, and hardly could be anything else.
bool is_instruction(std::string_view text) {
  if (starts_with_result(text) || text == "break" || text == "continue") return true;
  if (text.starts_with('@'))
    return text.size() > 1 && (after_word(text.substr(1)).empty() || after_word(text.substr(1)).starts_with('('));
  return find_opcode(first_word(text)) &&
         (contains(first_word(text), "_") || contains(text, "%") || starts_with_result(after_word(text)));
}

}  // namespace

bool may_be_code(std::string_view line) {
  constexpr std::string_view openings[] = {"%", "@", ";", "}", "//", "/* ", "decl_", keywords::stage_line};
  constexpr std::string_view first_words[] = {"block",    "break", "con",  "continue", "div",
                                              "function", "if",    "impl", "loop"};
  const std::string_view text = trim(line);
  if (text.empty()) return false;
  const std::string_view word = first_word(text);
  const std::string_view rest = after_word(text);
  const bool is_label =
      is_numbered_label(word) || rest == ":" || (rest.starts_with(':') && is_instruction(trim(rest.substr(1))));
  const bool is_directive = text.size() > 1 && text[0] == '.' && is_letter(text[1]);
  return std::ranges::any_of(openings, [&](std::string_view opening) { return text.starts_with(opening); }) ||
         std::ranges::count(first_words, word) != 0 || is_label || is_directive || starts_with_opcode(text) ||
         starts_with_result(text) || is_constant_row(text) || find_title(text) != none || contains(text, nir_opening);
}

size_t find_glued_code(std::string_view line) {
  constexpr std::string_view unindented[] = {keywords::stage_line, "/* logical preds:", keywords::constant_data_title};
  for (const std::string_view opening : unindented)
    if (const size_t at = line.find(opening); at != none) return at;
  // Instructions are indented, by a tab or by several spaces.
  for (size_t at = 0; (at = std::min(line.find('\t', at), line.find("  ", at))) != none;) {
    if (is_instruction(trim(line.substr(at)))) return may_be_code(line.substr(0, at)) ? 0 : at;
    at = line.find_first_not_of(" \t", at);
  }
  return 0;
}

void thin_out_noise(std::string& text) {
  constexpr size_t kept_lines = 1000;  // At each end of a run.
  constexpr std::string_view remark = "(lines that are no code were left out here)";
  const auto take_lines = [](Excerpt& from, size_t count) {
    const Excerpt start = from;
    for (; count != 0; --count)
      from.take_line();
    return start.before(from).text;
  };
  char* end = text.data();
  const auto keep = [&](std::string_view part) {
    end = static_cast<char*>(std::memmove(end, part.data(), part.size())) + part.size();
  };

  for (Excerpt rest{text}; !rest.empty();) {
    Excerpt run = rest;
    size_t count = 0;
    while (!rest.empty() && !may_be_code(rest.take_line()))
      ++count;
    run = run.before(rest);
    if (count > 2 * kept_lines) {
      keep(take_lines(run, kept_lines));
      const size_t emptied = count - 2 * kept_lines;
      if (take_lines(run, emptied).size() >= emptied + remark.size()) keep(remark);
      end = std::fill_n(end, emptied, '\n');
    }
    keep(run.text);
  }
  text.resize(end - text.data());
}

}  // namespace aco
