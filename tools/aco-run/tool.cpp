#include "tools/aco-run/tool.h"

#include <csignal>

#include "tools/aco-run/configure.h"
#include "tools/aco-run/flags.h"
#include "tools/common/exhaustion.h"
#include "tools/common/heap.h"

namespace aco {
namespace {

std::string list_passes(const Tool& tool, Pipeline pipeline) {
  std::string text;
  for (const Pass& pass : all_passes(pipeline)) {
    text += fmt::format("{:<24} {}.", pass.name, pass.summary);
    if (pass.is_optional) text += " Optional.";
    for (std::string_view alias : pass.aliases)
      if (!alias.empty()) text += fmt::format("{}{}", alias == pass.aliases.front() ? " Also: " : ", ", alias);
    text += '\n';
    for (const Pass& own : tool.passes)
      if (own.follows == &pass) text += fmt::format("{:<24} {}. Only with {}.\n", own.name, own.summary, tool.flag);
  }
  return text;
}

std::string list_gpus() {
  std::string text;
  for (const Chip& chip : all_chips()) {
    text += fmt::format("{:<11}{:<9}{}{}\n", chip.name, chip.llvm_name, name_of(chip.level),
                        &chip == &chip_of(chip.level) ? " (stands for the level)" : "");
  }
  return text;
}

void run(const Tool& tool, const CommandLine& line, Console& console) {
  if (line.list_passes) {
    const Pipeline pipeline = pipeline_of(line, console);
    if (!console.has_failed()) console.output(list_passes(tool, pipeline));
  }
  if (line.list_gpus) console.output(list_gpus());
  if (line.list_passes || line.list_gpus) return;

  const std::optional<Batch> batch = configure_batch(tool, line, console);
  if (!batch) return;
  if (line.list_shaders)
    list_shaders(*batch, console);
  else
    run_batch(*batch, console);
}

}  // namespace

int run_tool(const Tool& tool, int argc, const char* const* argv) {
  // Past a limit on file size, a write must fail rather than kill the process, so that it can clean up.
  std::signal(SIGXFSZ, SIG_IGN);
  keep_freed_memory();
  Console console(tool.name);
  report_exhaustion(console, [&] {
    if (const std::optional<CommandLine> line = parse_command_line(tool, argc, argv, console))
      run(tool, *line, console);
  });
  return static_cast<int>(console.status());
}

}  // namespace aco
