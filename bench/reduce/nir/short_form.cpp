#include "bench/reduce/nir/short_form.h"

#include <algorithm>
#include <utility>

#include "bench/reduce/nir/bodies.h"
#include "parser/excerpt.h"

namespace aco::reduce {
namespace {

using Lines = std::vector<std::string>;

void drop_starting(Lines& lines, std::initializer_list<std::string_view> starts) {
  std::erase_if(lines, [&](const std::string& line) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return trim(line).starts_with(start); });
  });
}

/// Drops what surrounds the entry point. Also indents by two, from the braces.
void drop_function(Lines& lines) {
  bool is_in_entry_point = false;
  for (std::string& line : lines) {
    is_in_entry_point |= line.starts_with("impl ");
    if (line == "}" && std::exchange(is_in_entry_point, false)) line.clear();
  }
  drop_starting(lines, {"decl_function ", "impl "});
  size_t depth = 0;
  for (std::string& line : lines) {
    line = std::string(trim(line));
    line.erase(std::unique(line.begin(), line.end(), [](char a, char b) { return a == ' ' && b == ' '; }), line.end());
    if (line.empty()) continue;
    depth -= depth && line.starts_with('}');
    line.insert(0, 2 * depth, ' ');
    depth += line.ends_with('{');
  }
}

/// "phi b0: %1, b3: %2"
void drop_predecessors(Lines& lines) {
  for (std::string& line : lines) {
    if (line.find("= phi ") == std::string::npos) continue;
    for (size_t colon = line.find(": %"); colon != std::string::npos; colon = line.find(": %")) {
      const size_t label = line.rfind('b', colon);
      line.erase(label, colon + 2 - label);
    }
  }
}

void drop_empty_else(Lines& lines) {
  for (size_t i = 1; i < lines.size(); ++i)
    if (trim(lines[i - 1]) == "} else {" && trim(lines[i]) == "}") lines[i - 1].clear();
}

/// "(base=0, range=4)" becomes "(range=4)".
void drop_zero_indices(std::string& line, std::string_view zero) {
  for (size_t at = line.rfind(zero); at != std::string::npos && at > 0; at = line.rfind(zero, at - 1)) {
    const size_t end = at + zero.size();
    const size_t name = line.find_last_of("( ", at) + 1;
    if (name < 2 || end == line.size()) continue;
    if (line[end] == ',')
      line.erase(name, end + 2 - name);
    else if (line[end] == ')')
      line.erase(name - 2, end - name + (line[name - 1] == '(' ? 3 : 2));
  }
}

constexpr TextShortening shortenings[] = {
    [](Lines& lines) { drop_starting(lines, {".version"}); },
    [](Lines& lines) { drop_starting(lines, {".wave 64"}); },
    [](Lines& lines) { drop_starting(lines, {".after"}); },
    drop_predecessors,
    [](Lines& lines) { drop_starting(lines, {"block ", "con block ", "// succs:"}); },
    drop_function,
    drop_empty_else,
    [](Lines& lines) {
      for (std::string& line : lines)
        for (const std::string_view zero : {"=0", "=none"})
          if (line.find('@') != std::string::npos) drop_zero_indices(line, zero);
    },
    [](Lines& lines) { drop_starting(lines, {"shader: MESA_SHADER_COMPUTE"}); },
};

}  // namespace

void renumber_nir(Program& program) {
  for (const nir::Shader* shader : bodies_of(program))
    for (uint32_t number = 0; nir::Instruction* instruction : shader->body)
      if (instruction->has_result()) instruction->number = number++;
}

std::span<const TextShortening> nir_shortenings() { return shortenings; }

}  // namespace aco::reduce
