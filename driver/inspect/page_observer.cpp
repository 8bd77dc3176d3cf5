#include "driver/inspect/page_observer.h"

#include <algorithm>

#include "compiler/nir/module.h"
#include "driver/entry.h"
#include "driver/input/lines.h"

namespace aco {
namespace {

/// The description of a shader part has none, and the input's own column shows it.
bool has_code(const Program& program) { return program.form != Form::Input || nir::module_of(program); }

}  // namespace

void PageObserver::before(const Pass& /*pass*/, const Program& program) {
  if (page_.is_empty() && has_code(program)) add_input(program);
}

void PageObserver::after(const Pass& pass, Program& program, PassContext& /*context*/) {
  if (pass.applies_to(program.target.chip()) && has_code(program))
    page_.add_stage(program, pass.summary, is_chosen(program));
}

void PageObserver::add_input(const Program& program) {
  page_.add_stage(program, "Where this run starts", is_chosen(program));
  for (const Block& block : program.blocks)
    for (const Instruction* instruction : block.instructions)
      last_line_ = std::max(last_line_, instruction->line());
  if (const nir::Module* module = nir::module_of(program))
    for (const nir::Instruction* instruction : module->shaders.back().body)
      last_line_ = std::max(last_line_, instruction->line);
}

bool PageObserver::is_chosen(const Program& program) const {
  return std::ranges::find(chosen_, program.last_pass, &Pass::name) != chosen_.end();
}

void PageObserver::print(std::string& text, const Program& program, const Source& source, const Shader& shader,
                         const Options& options) {
  if (page_.is_empty()) add_input(program);
  PageSubject subject;
  subject.file = source.name;
  subject.shader = fmt::format("shader {}", shader.number);
  if (!shader.text.stages().empty()) subject.shader += " " + shader.text.identity();

  Diagnostics reported_before;
  const std::optional<Entry> entry = find_entry(shader.text, options.passes.start, options.chip, reported_before);
  if (entry && !is_binary(source)) {
    // Merged stages have a dump of NIR each, and these open the shader.
    const Excerpt last = entry->dump->excerpt;
    const Excerpt first = entry->dump->kind == DumpKind::Nir ? shader.text.dumps.front().excerpt : last;
    subject.lines = lines_of({first.text.begin(), last.text.end()});
    subject.first_line = first.first_line;
    // In a log, other programs' output may follow the dump.
    if (entry->dump->kind < DumpKind::Bare && last_line_ >= subject.first_line)
      subject.lines.resize(std::min<size_t>(subject.lines.size(), last_line_ - subject.first_line + 1));
  }
  page_.print(text, program, subject);
}

}  // namespace aco
