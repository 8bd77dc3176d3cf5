#include "parser/nir/next_dump.h"

#include "compiler/syntax/keywords.h"
#include "parser/directives.h"
#include "parser/values.h"

namespace aco::nir {
namespace {

/// From the first line that holds `part`; empty if none does.
Excerpt from_line_with(Excerpt excerpt, std::string_view part) {
  const size_t found = excerpt.text.find(part);
  if (found == std::string_view::npos) return {};
  excerpt.skip(excerpt.text.rfind('\n', found) + 1);
  return excerpt;
}

/// "s2: %31:s[0-1],  v1: (kill)%32:v[0] = p_startpgm"
std::vector<Definition> read_results(Cursor cursor, const Target& target) {
  std::vector<Definition> results;
  for (cursor.skip_spaces(); const std::optional<WrittenClass> written = accept_class(cursor, target);
       cursor.accept_comma()) {
    while (cursor.accept('(')) {
      cursor.word();
      cursor.expect(")");
    }
    cursor.expect("%");
    cursor.word();
    if (!cursor.accept(':')) cursor.fail_expecting("':' and the argument's register");
    results.emplace_back(read_register(cursor).first, written->reg_class);
  }
  if (!results.empty()) cursor.expect("=");
  cursor.skip_spaces();
  cursor.expect("p_startpgm");
  return results;
}

}  // namespace

std::vector<Definition> read_next_dump(const Dump& dump, Program& program, Diagnostics& diagnostics) {
  Excerpt stage_line = from_line_with(dump.excerpt, aco::keywords::stage_line);
  Excerpt start = from_line_with(dump.excerpt, "p_startpgm");
  if (stage_line.empty() || start.empty()) {
    diagnostics.error({dump.excerpt.first_line - 1, 1}, "this dump lacks the {}, which the NIR before it needs",
                      stage_line.empty() ? "stage line" : "p_startpgm");
    return {};
  }
  Header unused;
  Cursor stages = stage_line.take_line(diagnostics);
  stages.advance(stages.rest().find(aco::keywords::stage_line));
  read_directive(stages, unused, program.info);

  Excerpt rows = from_line_with(dump.excerpt, aco::keywords::constant_data_title);
  for (rows.take_line(); !rows.empty();) {
    Cursor row = rows.take_line(diagnostics);
    if (row.at_end()) break;
    if (at_constant_row(row)) read_constant_row(row, program.constant_data);
    if (row.failed()) break;
  }
  return read_results(start.take_line(diagnostics), program.target);
}

}  // namespace aco::nir
