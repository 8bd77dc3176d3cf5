#include "parser/excerpt.h"

namespace aco {
namespace {

uint32_t count_newlines(std::string_view text) {
  // Compilers use vector instructions for a loop of a fixed length with a narrow sum.
  constexpr size_t stride = 128;
  uint32_t total = 0;
  for (; text.size() >= stride; text.remove_prefix(stride)) {
    uint8_t count = 0;
    for (size_t i = 0; i < stride; ++i)
      count += text[i] == '\n';
    total += count;
  }
  return total + static_cast<uint32_t>(std::ranges::count(text, '\n'));
}

}  // namespace

void Excerpt::skip(size_t size) {
  first_line += count_newlines(text.substr(0, size));
  text.remove_prefix(size);
}

std::vector<Cursor> find_lines(Excerpt text, std::initializer_list<std::string_view> openings,
                               Diagnostics& diagnostics) {
  const std::string_view whole = text.text;
  std::vector<size_t> starts;
  for (const std::string_view opening : openings) {
    for (size_t at = whole.find(opening); at != std::string_view::npos; at = whole.find(opening, at + 1)) {
      const std::string_view before = trim_end(whole.substr(0, at));
      if (before.empty() || before.back() == '\n') starts.push_back(before.size());
    }
  }
  std::ranges::sort(starts);
  std::vector<Cursor> lines;
  for (const size_t start : starts) {
    text.skip(start - (whole.size() - text.text.size()));
    lines.push_back(Excerpt(text).take_indented_line(diagnostics));
  }
  return lines;
}

}  // namespace aco
