#include "parser/noise.h"

#include <algorithm>

#include "parser/log.h"

namespace aco {
namespace {

/// At each end of a run. Some lines of a dump, such as those of NIR's header, look like anything.
constexpr size_t kept_lines = 1000;

/// As in `[000064]  00000000 3f800000`.
bool is_constant_data(std::string_view line) {
  const size_t end = line.find_first_not_of("0123456789", 1);
  return line.starts_with('[') && end > 6 && end != std::string_view::npos && line.substr(end).starts_with("] ");
}

bool may_be_code(std::string_view line) {
  if (line.starts_with('\t')) return true;
  line = trim(line);
  if (line.empty()) return false;
  const bool is_one_word = line.find(' ') == std::string_view::npos;
  return is_one_word || contains(".;/}@#", line.substr(0, 1)) || contains(line, "%") || contains(line, " = ") ||
         line.ends_with('{') || starts_with_opcode(line) || is_constant_data(line) ||
         find_title(line) != std::string_view::npos || contains(line, nir_opening) || line.starts_with("decl_");
}

}  // namespace

void thin_out_noise(std::string& text) {
  std::string thinned;
  for (Excerpt rest{text}; !rest.empty();) {
    Excerpt run = rest;
    size_t count = 0;
    while (!rest.empty() && !may_be_code(rest.take_line()))
      ++count;
    run = run.before(rest);
    if (count > 2 * kept_lines) {
      const Excerpt start = run;
      for (size_t i = 0; i < kept_lines; ++i)
        run.take_line();
      thinned.append(start.before(run).text).append("(lines that are no code were left out here)");
      for (size_t i = 2 * kept_lines; i < count; ++i)
        run.take_line();
      thinned.append(count - 2 * kept_lines, '\n');
    }
    thinned += run.text;
  }
  text = std::move(thinned);
}

}  // namespace aco
