#include "driver/diff/diff.h"
#include "tools/common/exhaustion.h"
#include "tools/common/flag_parser.h"
#include "tools/common/flag_values.h"
#include "tools/common/source_flags.h"

namespace aco {
namespace {

constexpr const char* introduction =
    R"(Executes shaders for AMD GPUs on the same inputs, and tells whether they behave alike.

Usage: aco-diff [FLAGS] A B    Compare the last dump, or the binary, in each file; pair the shaders of two logs
       aco-diff [FLAGS] LOG    Compare each shader's dumps in order

What is undefined in A may be anything in B. '-' is standard input.
)";

constexpr const char* conclusion = R"(
Examples:
  aco-diff --gfx=navi21 radv.log
  aco-diff --gfx=navi21 noopt.log radv.log

The exit status is 0 for the same behaviour, 1 for a difference, 2 for an error, and 3 when it cannot tell.
)";

using Value = std::optional<std::string>;

template <typename Number>
void read_number(std::string_view flag, const Value& text, unsigned least, Number& number, Console& console) {
  if (!text) return;
  if (const std::optional<unsigned> given = to_number(*text); given && *given >= least)
    number = *given;
  else
    console.fail(ExitStatus::BadUsage, "{} needs a number from {} to {}, not '{}'", flag, least, UINT32_MAX, *text);
}

/// Returns nothing if the run is over.
std::optional<DiffRequest> read_request(int argc, const char* const* argv, Console& console) {
  DiffRequest request;
  struct {
    Value shader, gfx, wave, seed, seeds, max_steps, jobs;
    SourceFlags source;
  } typed;
  FlagParser parser(introduction, conclusion);
  parser.add_files(request.files);
  parser.section("Input");
  parser.add("--shader=N|REGEX", typed.shader, "Only shader N, from 0, or those whose --list-shaders line matches");
  parser.add("--split-input-file", request.splits_file, "Compare one file's parts, between '; -----' lines, in pairs");
  parser.add("--nir", request.includes_nir, "In one log, also compare our selection for the NIR with the next dump");
  parser.add("--gfx=GPU", typed.gfx, "A level (gfx10.3), LLVM name (gfx1030) or chip (navi21)");
  parser.add("--wave=32|64", typed.wave, "Default: the headers, else what the lane masks show, else 64");
  typed.source.declare(parser);
  parser.section("Execution");
  parser.add("--seed=N", typed.seed, fmt::format("The first seed. Default: {}", request.comparison.first_seed));
  parser.add("--seeds=N", typed.seeds, fmt::format("How many seeds to try. Default: {}", request.comparison.seeds));
  parser.add(
      "--max-steps=N", typed.max_steps,
      fmt::format("The instructions that A may execute for a seed. Default: {}", request.comparison.step_budget));
  parser.add("--coverage", request.comparison.measures_coverage, "Tell how much of A ran, and where the rest starts");
  parser.add("-j N", typed.jobs, "Compare on N threads, or for 0 on every core; the output keeps its order");
  parser.section("Information");
  if (!parser.parse(argc, argv, console)) return std::nullopt;

  check_files(request.files, console);
  if (request.files.size() > 2)
    console.fail(ExitStatus::BadUsage, "give one file or two, not {}", request.files.size());
  if (request.splits_file && request.files.size() > 1)
    console.fail(ExitStatus::BadUsage, "--split-input-file compares the parts of one file");
  if (request.includes_nir && (request.files.size() > 1 || request.splits_file))
    console.fail(ExitStatus::BadUsage, "--nir compares the dumps of one log");
  request.source = typed.source.to_options(console);
  if (typed.shader) request.filter = to_shader_filter(*typed.shader, console);
  if (typed.wave) request.wave_size = to_wave_size(*typed.wave, console);
  if (typed.gfx) request.chip = to_chip(*typed.gfx, request.wave_size, console);
  if (typed.jobs) request.threads = to_thread_count(*typed.jobs, console);
  read_number("--seed", typed.seed, 0, request.comparison.first_seed, console);
  read_number("--seeds", typed.seeds, 1, request.comparison.seeds, console);
  read_number("--max-steps", typed.max_steps, 1, request.comparison.step_budget, console);
  return console.has_failed() ? std::nullopt : std::optional(std::move(request));
}

}  // namespace
}  // namespace aco

int main(int argc, char** argv) {
  using aco::emulator::Verdict;
  aco::Console console("aco-diff");
  Verdict verdict = Verdict::Same;
  aco::report_exhaustion(console, [&] {
    if (const std::optional<aco::DiffRequest> request = aco::read_request(argc, argv, console))
      verdict = aco::run_diff(*request, console);
  });
  if (console.has_failed()) return 2;
  if (verdict == Verdict::CannotTell) return 3;
  return verdict == Verdict::Different ? 1 : 0;
}
