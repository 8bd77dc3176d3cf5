#include "parser/prose.h"

#include <algorithm>
#include <vector>

#include "parser/log.h"

namespace aco {
namespace {

bool is_fence(std::string_view line) { return trim(line).starts_with("```") || trim(line).starts_with("~~~"); }

/// Whether a line shows that the text around it is a program, in any language.
bool is_of_program(std::string_view line) {
  line = trim(line);
  return find_opening(line) == 0 || starts_with_opcode(line) || contains(line, " = ") || line.starts_with('@') ||
         line.ends_with(';') || line.ends_with('{');
}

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

/// For each stretch that fences set apart, whether to keep it. Those at odd places are the blocks.
std::vector<bool> choose_blocks(Excerpt rest) {
  std::vector<bool> is_kept(1);
  while (!rest.empty()) {
    const std::string_view line = rest.take_line();
    if (is_fence(line))
      is_kept.push_back(false);
    else if (is_kept.size() % 2 == 0 && is_of_program(line))
      is_kept.back() = true;
  }
  if (std::ranges::count(is_kept, true) == 0)
    for (size_t block = 1; block < is_kept.size(); block += 2)
      is_kept[block] = true;
  return is_kept;
}

}  // namespace

void remove_unquoted_prose(std::string& text, size_t start) {
  bool has_program = false;
  for (Excerpt rest{std::string_view(text).substr(start)}; !rest.empty();) {
    const std::string_view line = rest.take_line();
    if (line.starts_with('>'))
      has_program |= is_of_program(line.substr(std::min(line.size(), line.find_first_not_of("> "))));
    else if (is_of_program(line) || is_fence(line) || find_title(line) != std::string_view::npos)
      return;
  }
  if (has_program) shorten_lines(text, start, [](std::string_view line) { return line.starts_with('>') ? line : ""; });
}

void remove_fences(std::string& text, size_t start, bool has_prose) {
  const Excerpt lines{std::string_view(text).substr(start)};
  const std::vector<bool> is_kept = has_prose && opens_with_fence(lines) ? choose_blocks(lines) : std::vector<bool>();
  size_t stretch = 0;
  shorten_lines(text, start, [&](std::string_view line) {
    stretch += is_fence(line);
    return !is_fence(line) && (is_kept.empty() || is_kept[stretch]) ? line : "";
  });
}

}  // namespace aco
