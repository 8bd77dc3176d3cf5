#include "tools/aco-run/flags.h"

#include "tools/common/flag_parser.h"

namespace aco {
namespace {

constexpr const char* introduction =
    R"(Compiles GLSL, SPIR-V, NIR, ACO IR and RADV logs for AMD GPUs, from any stage to any later one.

Usage: aco-run [FLAGS] FILE...

A FILE is GLSL (*.comp, *.vert, *.frag), SPIR-V, NIR, a shader part, IR, or a log with any number of shaders;
'-' is standard input.
)";

constexpr const char* conclusion = R"(
ACO_DEBUG in the environment lists any of validateir, validatera, novn, noopt, nosched, nosched-ilp, nosched-vopd,
perfinfo, liveinfo and perfwarn.

Examples:
  aco-run --gfx=navi31 blur.comp
  aco-run --gfx=navi21 radv.log
  aco-run --gfx=navi21 --start-after=ra --emit=stats radv.log
  aco-run --gfx=gfx10,gfx11 --run-pass=nops test.aco | FileCheck test.aco

The exit status is 0 on success, 1 for bad input or a failed check, 2 for bad usage, and 3 when --check-exec
cannot tell or --exec cannot reach the end.
)";

void declare_flags(const Tool& tool, FlagParser& parser, CommandLine& line) {
  parser.add_files(line.files);
  parser.section("Input");
  parser.add("--shader=N|REGEX", line.shader, "Only shader N, from 0, or those whose --list-shaders line matches");
  parser.add("--split-input-file", line.split_input_file, "Compile the parts between '; -----' lines separately");
  parser.add("--join", line.join, "Compile shader parts and a main shader, and make one program of them");
  line.source.declare(parser);

  parser.section("Target");
  parser.add("--gfx=GPU,...", line.gfx, "A level (gfx10.3), LLVM name (gfx1030), chip (navi21), or 'all' levels");
  declare_register_flags(parser, line);

  parser.section("Passes");
  parser.add("--nir-pipeline=amd|mali", line.nir_pipeline,
             "mali prepares NIR for that GPU, prints it, and needs no --gfx");
  parser.add("--start-before=PASS", line.start_before, "Start here; in a log, this picks the dump");
  parser.add("--start-after=PASS", line.start_after, "Default: where the header or the earliest dump says");
  parser.add("--stop-before=PASS", line.stop_before, "Stop here, and emit IR");
  parser.add("--stop-after=PASS", line.stop_after, "Default: after 'emit'");
  parser.add("--run-pass=PASS,...", line.run_pass, "Run only these, from the first one's stage, and emit IR");
  parser.add("--disable-pass=PASS,...", line.disable_pass, "Run all but these");
  if (!tool.passes.empty())
    parser.add(fmt::format("{}=PASS,...", tool.flag), line.add_pass, "Add these of this tool's own passes");
  parser.add("-O0", line.optimization, "Run no optional pass");

  parser.section("Output");
  parser.add("--emit=KIND", line.emit,
             "ir, asm, bin, elf, stats, html or none. Default: asm, or ir after an early stop");
  parser.add("--html-passes=REGEX,...", line.html_passes, "The columns that the page of --emit=html opens with");
  parser.add("-o FILE", line.output, "Write the whole output or nothing; FOLDER/ gets a file for each result");
  parser.add("-j N", line.jobs, "Compile on N threads, or for 0 on every core; the output keeps its order");

  parser.section("Checking and debugging");
  parser.add("--[no-]verify-each", line.verify_each, "Verify after every pass, as well as the input");
  parser.add("--[no-]verify-waits", line.verify_waits, "Whether --verify-each proves the waits. Default: it does");
  parser.add("--[no-]verify-hazards", line.verify_hazards,
             "Whether it proves that no hazard is open. Default: it does");
  parser.add("--check-exec", line.check_exec,
             "Execute the input and the result; if they differ, name the pass at fault");
  parser.add("--check-exec-each", line.check_exec_each, "Like --check-exec, but execute after every pass in any case");
  parser.add("--verify-diagnostics", line.verify_diagnostics,
             "Compare messages with 'expected-error {{...}}' comments");
  parser.add("--print-before=REGEX,...", line.print_before, "Print the IR to standard error before these passes");
  parser.add("--print-after=REGEX,...", line.print_after, "Print the IR to standard error after these passes");
  parser.add("--print-changed", line.print_changed, "Print what each pass changes, as a diff");
  parser.add("--print-liveness", line.print_liveness, "Show kills, live values and register demand in printed SSA");
  parser.add("--remarks[=REGEX]", line.remarks, ".*", "Say what these passes or rules did, and why. Default: all");
  parser.add("--reproducers=FOLDER", line.reproducers, "Where a failing pass's test goes, or 'none'. Default: $TMPDIR");
  parser.add("--time-passes", line.time_passes, "Print the time that each pass takes");
  parser.add("--bench=N", line.bench, "Emit the best time of N runs of the passes, in nanoseconds");

  parser.section("Bisecting");
  parser.add("--bisect", line.bisect, "Find the first optional rewrite that fails a verifier or --check-exec");
  parser.add("--bisect-command=TEXT", line.bisect_command,
             "Likewise, for a shell command that gets the output in \"$1\"");
  parser.add("--bisect-limit=N", line.bisect_limit, "Make only the first N optional rewrites of each shader");

  parser.section("Executing");
  parser.add("--exec", line.exec, "Run the result in the emulator; emit p_unit_test's operands and the buffers");
  parser.add("--trace", line.trace, "Like --exec, with every instruction and its results");
  parser.add("--exec-inputs=FILE", line.exec_inputs, "Like --exec, with the .arg and .buffer directives of this file");

  parser.section("Information");
  parser.add("--list-passes", line.list_passes, "List the passes in order");
  parser.add("--list-gpus", line.list_gpus, "List the GPUs");
  parser.add("--list-shaders", line.list_shaders, "List the shaders in each FILE");
}

}  // namespace

void declare_register_flags(FlagParser& parser, CommandLine& line) {
  parser.add("--wave=32|64", line.wave, "Default: the header, else what the lane masks show, else 64");
  parser.add("--max-sgprs=N", line.max_sgprs, "Allocate at most N SGPRs, besides vcc, and spill the rest");
  parser.add("--max-vgprs=N", line.max_vgprs, "Allocate at most N VGPRs, and spill the rest");
}

std::optional<CommandLine> parse_command_line(const Tool& tool, int argc, const char* const* argv, Console& console) {
  CommandLine line;
  FlagParser parser(introduction, conclusion);
  declare_flags(tool, parser, line);
  return parser.parse(argc, argv, console) ? std::optional(line) : std::nullopt;
}

}  // namespace aco
