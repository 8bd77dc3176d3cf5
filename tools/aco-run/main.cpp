#include <csignal>

#include "tools/aco-run/configure.h"
#include "tools/aco-run/flags.h"

namespace aco {
namespace {

std::string list_passes() {
  std::string text;
  for (const Pass& pass : all_passes()) {
    text += fmt::format("{:<13}{}.", pass.name, pass.summary);
    if (!pass.run) text += " A run can only start after it.";
    if (pass.is_optional) text += " Optional.";
    for (std::string_view alias : pass.aliases)
      if (!alias.empty()) text += fmt::format("{}{}", alias == pass.aliases.front() ? " Also: " : ", ", alias);
    text += '\n';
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

void run(const CommandLine& line, Console& console) {
  if (line.list_passes) console.output(list_passes());
  if (line.list_gpus) console.output(list_gpus());
  if (line.list_passes || line.list_gpus) return;

  const std::optional<Batch> batch = configure_batch(line, console);
  if (!batch) return;
  if (line.list_shaders)
    list_shaders(*batch, console);
  else
    run_batch(*batch, console);
}

}  // namespace
}  // namespace aco

int main(int argc, char** argv) {
  // Past a limit on file size, a write must fail rather than kill the process, so that it can clean up.
  std::signal(SIGXFSZ, SIG_IGN);
  aco::Console console("aco-run");
  if (const std::optional<aco::CommandLine> line = aco::parse_command_line(argc, argv, console))
    aco::run(*line, console);
  return static_cast<int>(console.status());
}
