#include "bench/reduce/reader.h"

#include <algorithm>

#include "bench/reduce/failure.h"
#include "driver/entry.h"
#include "driver/input/source.h"
#include "driver/load.h"
#include "printer/ir_printer.h"

namespace aco::reduce {
namespace {

std::vector<std::string> find_faults(Program& program, void (*verify)(Program&, PassContext&)) {
  Diagnostics diagnostics;
  Arena scratch;
  PassContext context{diagnostics, scratch};
  verify(program, context);
  std::vector<std::string> faults;
  for (const Diagnostic& diagnostic : diagnostics.messages())
    if (diagnostic.severity != Severity::Note) faults.push_back(gist_of(diagnostic.message));
  return faults;
}

void verify_all(Program& program, PassContext& context) { verify_program(program, context, Author::Other); }

}  // namespace

std::string text_of(const Program& program) {
  std::string text;
  print_program(text, program);
  return text;
}

Reader::Reader(Program& input) : known_faults_(find_faults(input, verify_all)) {}

std::optional<Program> Reader::read(const std::string& text) const {
  const std::vector<ShaderText> shaders = find_shaders({text});
  Diagnostics diagnostics;
  const std::optional<Entry> entry =
      shaders.size() == 1 ? find_entry(shaders.front(), std::nullopt, nullptr, diagnostics) : std::nullopt;
  if (!entry || !entry->header.chip) return std::nullopt;
  const Target target(*entry->header.chip, entry->header.wave_size.value_or(64));
  std::optional<Program> program =
      load_program(shaders.front(), *entry->dump, target, entry->point.form(), diagnostics);
  if (!program || diagnostics.has_errors()) return std::nullopt;
  program->last_pass = entry->point.last_pass();

  const auto is_known = [&](const std::string& fault) { return std::ranges::count(known_faults_, fault) != 0; };
  const std::vector<std::string> faults = find_faults(*program, verify_all);
  // The verifier stops at the first layer that fails, so a known fault may hide an unsound structure.
  if (!std::ranges::all_of(faults, is_known) ||
      (!faults.empty() && !std::ranges::all_of(find_faults(*program, verify_structure), is_known)))
    return std::nullopt;
  return program;
}

}  // namespace aco::reduce
