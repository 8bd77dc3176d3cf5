#include "tools/aco-reduce/tool.h"

#include <algorithm>
#include <csignal>

#include <unistd.h>

#include "bench/reduce/reduce.h"
#include "driver/input/source_reader.h"
#include "tools/aco-run/configure.h"
#include "tools/common/exhaustion.h"
#include "tools/common/flag_parser.h"
#include "tools/common/flag_values.h"

namespace aco {
namespace {

constexpr const char* introduction = R"(Shrinks a shader while it fails in the same way, and writes it as a lit test.

Usage: aco-reduce [FLAGS] FILE

FILE is GLSL, SPIR-V, NIR, IR of any stage, or a log; '-' is standard input. Unless a flag says otherwise, the failure
is whatever goes wrong: an error from a pass or a verifier, a crash, a hang, or a change of behaviour.
)";

constexpr const char* conclusion = R"(
Examples:
  aco-reduce --gfx=navi21 --shader=12 radv.log -o test/ra/overlap.aco
  aco-reduce --match='s_nop 7' slow.aco
  aco-reduce --test=./hangs-the-gpu.sh shader.aco

The output file always holds the best result so far. The exit status is 0 on success, 1 for bad input or one that
does not fail, and 2 for bad usage.
)";

std::atomic<bool> is_interrupted;
volatile std::sig_atomic_t interrupting_signal;

void interrupt(int signal) {
  interrupting_signal = signal;
  is_interrupted = true;
}

/// The flags that aco-run does not have.
struct OwnFlags {
  CommandLine::Value match, test, timeout;
  bool keep_stage = false;
  bool progress = isatty(STDERR_FILENO);
};

void declare_flags(const Tool& compiler, FlagParser& parser, CommandLine& line, OwnFlags& own) {
  parser.add_files(line.files);
  parser.section("The run, as for aco-run");
  parser.add("--shader=N|REGEX", line.shader, "Shader N, from 0, or the one whose --list-shaders line matches");
  parser.add("--gfx=GPU", line.gfx, "A level (gfx10.3), LLVM name (gfx1030) or chip (navi21)");
  declare_register_flags(parser, line);
  parser.add("--nir-pipeline=amd|mali", line.nir_pipeline, "Whose passes run; mali needs no --gfx");
  parser.add("--start-before=PASS", line.start_before, "Start here; in a log, this picks the dump");
  parser.add("--start-after=PASS", line.start_after, "Default: where the header or the earliest dump says");
  parser.add("--stop-before=PASS", line.stop_before, "Stop here");
  parser.add("--stop-after=PASS", line.stop_after, "Default: after 'emit'");
  parser.add("--run-pass=PASS,...", line.run_pass, "Run only these, from the first one's stage");
  parser.add("--disable-pass=PASS,...", line.disable_pass, "Run all but these");
  if (!compiler.passes.empty())
    parser.add(fmt::format("{}=PASS,...", compiler.flag), line.add_pass, "Add these of this tool's own passes");
  parser.add("-O0", line.optimization, "Run no optional pass");
  line.source.declare(parser);

  parser.section("The failure");
  parser.add("--[no-]verify-each", line.verify_each, "Whether to verify after every pass. Default: it does");
  parser.add("--[no-]verify-waits", line.verify_waits, "Whether that proves the waits. Default: it does");
  parser.add("--[no-]verify-hazards", line.verify_hazards,
             "Whether it proves that no hazard is open. Default: it does");
  parser.add("--check-exec", line.check_exec, "Changes nothing, so that a command for aco-run serves here too");
  parser.add("--check-exec-each", line.check_exec_each, "Execute after every pass, even if the whole run looks right");
  parser.add("--match=REGEX", own.match, "It is that the output has a match");
  parser.add("--emit=KIND", line.emit, "The output for --match: asm or ir. Default: asm, or ir after an early stop");
  parser.add("--test=PROGRAM", own.test, "It is that PROGRAM [ARGUMENT...] FILE exits with 0; arguments follow '--'");
  parser.add("--timeout=SECONDS", own.timeout, "The limit for the passes, or for PROGRAM. Default: 10");

  parser.section("Output");
  parser.add("-o FILE", line.output, "Default: reduced.aco; '-' is standard output");
  parser.add("--keep-stage", own.keep_stage, "Start where the input does, not just before the pass at fault");
  parser.add("--[no-]progress", own.progress, "Default: shown on a terminal");
  parser.section("Information");
}

void choose_failure(const OwnFlags& own, std::span<const char* const> arguments, reduce::Request& request,
                    Console& console) {
  reduce::Trial& trial = request.trial;
  const unsigned seconds = to_number(own.timeout.value_or("10")).value_or(0);
  if (!seconds)
    console.fail(ExitStatus::BadUsage, "--timeout needs a number of seconds above 0, not '{}'", *own.timeout);
  trial.limits = {std::chrono::seconds(seconds), &is_interrupted};
  if (own.match && own.test) console.fail(ExitStatus::BadUsage, "--match and --test exclude each other");
  if (!own.test && !arguments.empty()) console.fail(ExitStatus::BadUsage, "arguments after '--' need --test");
  if (own.test) {
    trial.script = {*own.test};
    trial.script.insert(trial.script.end(), arguments.begin(), arguments.end());
  }
  if (!own.match) return;
  request.expression = *own.match;
  trial.pattern = to_pattern("--match", *own.match, console);
  if (trial.format->name != "asm" && trial.format->name != "ir")
    console.fail(ExitStatus::BadUsage, "--match reads asm or ir, not {}", trial.format->name);
}

/// Returns nothing if the run is over.
std::optional<reduce::Request> read_request(const Tool& compiler, std::span<const char* const> words,
                                            Console& console) {
  const size_t own_words = std::ranges::find(words, std::string_view("--")) - words.begin();
  CommandLine line;
  line.verify_each = true;
  OwnFlags own;
  FlagParser parser(introduction, conclusion);
  declare_flags(compiler, parser, line, own);
  if (!parser.parse(static_cast<int>(own_words), words.data(), console)) return std::nullopt;
  const std::optional<Batch> batch = configure_batch(compiler, line, console);
  if (!batch) return std::nullopt;
  if (batch->files.size() > 1) console.fail(ExitStatus::BadUsage, "give one file, not {}", batch->files.size());
  if (batch->gpus.all_levels || batch->gpus.chips.size() > 1) console.fail(ExitStatus::BadUsage, "give one GPU");

  reduce::Request request{
      .file = batch->files.front(),
      .output_path = line.output.value_or("reduced.aco"),
      .filter = batch->filter,
      .trial = {.options = batch->options, .format = batch->format, .executes_each_pass = batch->executes_each_pass},
      .keeps_stage = own.keep_stage,
      .shows_progress = own.progress,
      .compiler = std::string(compiler.name),
      .added_pass_flag = std::string(compiler.flag)};
  if (!batch->gpus.chips.empty()) request.trial.options.chip = batch->gpus.chips.front();
  choose_failure(own, words.subspan(std::min(own_words + 1, words.size())), request, console);
  return console.has_failed() ? std::nullopt : std::optional(request);
}

void run(const Tool& compiler, int argc, const char* const* argv, Console& console) {
  const std::optional<reduce::Request> request = read_request(compiler, {argv, static_cast<size_t>(argc)}, console);
  const std::vector<Source> sources = request ? read_sources({&request->file, 1}, console) : std::vector<Source>();
  if (sources.empty()) return;

  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    std::signal(signal, interrupt);
  reduce::run_reduction(*request, sources.front(), console);
}

}  // namespace

int run_reducer(const Tool& compiler, int argc, const char* const* argv) {
  Console console("aco-reduce");
  report_exhaustion(console, [&] { run(compiler, argc, argv, console); });
  // A shell ends its own loop only if it sees that the signal has ended the command.
  if (is_interrupted) {
    std::signal(interrupting_signal, SIG_DFL);
    std::raise(interrupting_signal);
  }
  return static_cast<int>(console.status());
}

}  // namespace aco
