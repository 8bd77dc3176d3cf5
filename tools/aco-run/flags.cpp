#include "tools/aco-run/flags.h"

#include <memory>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "compiler/support/spelling.h"

namespace aco {
namespace {

constexpr const char* introduction = R"(Compiles ACO IR and RADV logs for AMD GPUs, from any stage to any later one.

Usage: aco-run [FLAGS] FILE...

A FILE is IR, or a log with any number of shaders; '-' is standard input.
)";

constexpr const char* conclusion = R"(
Examples:
  aco-run --gfx=navi21 --start-after=ra radv.log
  aco-run --gfx=gfx10,gfx11 --run-pass=nops test.aco | FileCheck test.aco

The exit status is 0 on success, 1 for bad input or a failed check, and 2 for bad usage.
)";

/// Declares the flags to CLI11, and writes their help as it goes.
class FlagParser {
public:
  FlagParser() {
    app_.set_help_flag();
    app_.allow_extras();
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }

  void section(std::string_view title) { help_ += fmt::format("\n{}:\n", title); }

  /// `usage` is the flag as the help shows it: `--gfx=GPU`, `-o FILE`.
  void add(std::string_view usage, CommandLine::Value& value, std::string_view text) {
    describe(usage, text);
    app_.add_option(name_in(usage), [&value](const CLI::results_t& given) {
      value = given.back();
      return true;
    });
  }

  /// Its values are separated by commas, and add up if the flag is repeated.
  void add(std::string_view usage, CommandLine::List& list, std::string_view text) {
    describe(usage, text);
    app_.add_option(name_in(usage), collect_into(list))->delimiter(',')->take_all();
  }

  void add(std::string_view usage, bool& is_given, std::string_view text) {
    describe(usage, text);
    std::string names(usage);
    if (const size_t at = names.find("[no-]"); at != std::string::npos)
      names = fmt::format("--{0},!--no-{0}", usage.substr(at + 5));
    app_.add_flag(names, is_given);
  }

  void add_files(CommandLine::List& files) {
    app_.add_option("FILE", collect_into(files))->expected(1, -1)->allow_extra_args()->take_all();
  }

  bool parse(int argc, const char* const* argv, Console& console) {
    if (!check_values(argc, argv, console)) return false;
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Error& error) {
      console.fail(ExitStatus::BadUsage, "{}", error.what());
    }
    for (const std::string& unknown : app_.remaining())
      if (unknown != "--") console.fail(ExitStatus::BadUsage, "unknown flag '{}'{}", unknown, suggest_flag(unknown));
    return !console.has_failed();
  }

  std::string help() const { return introduction + help_ + conclusion; }

private:
  static std::string name_in(std::string_view usage) {
    return std::string(usage.substr(0, usage.starts_with("--") ? usage.find('=') : 2));
  }

  static CLI::callback_t collect_into(CommandLine::List& list) {
    return [&list](const CLI::results_t& given) {
      list = given;
      return true;
    };
  }

  void describe(std::string_view usage, std::string_view text) { help_ += fmt::format("  {:<26}{}\n", usage, text); }

  /// CLI11 would take the next argument for the value that `--gfx=` lacks.
  bool check_values(int argc, const char* const* argv, Console& console) const {
    for (int i = 1; i < argc && std::string_view(argv[i]) != "--"; ++i) {
      const std::string_view argument = argv[i];
      const size_t equals = argument.find('=');
      const CLI::Option* option =
          argument.starts_with('-') ? app_.get_option_no_throw(std::string(argument.substr(0, equals))) : nullptr;
      if (!option) continue;
      const bool takes_value = option->get_items_expected_min() > 0;
      const bool is_last = i + 1 == argc || std::string_view(argv[i + 1]).starts_with("--");
      const bool is_blank = argument.find_first_not_of(',', equals + 1) == std::string_view::npos;
      if (takes_value && (equals == std::string_view::npos ? is_last : is_blank))
        console.fail(ExitStatus::BadUsage, "{} needs a value", argument.substr(0, equals));
      if (!takes_value && equals != std::string_view::npos)
        console.fail(ExitStatus::BadUsage, "{} takes no value", argument.substr(0, equals));
    }
    return !console.has_failed();
  }

  std::string suggest_flag(std::string_view unknown) const {
    NearestName nearest(unknown.substr(0, unknown.find('=')));
    for (const CLI::Option* option : app_.get_options())
      for (const std::string& name : option->get_lnames())
        nearest.consider("--" + name);
    const std::string suggestion = nearest.suggestion();
    return suggestion.empty() ? "; --help lists the flags" : suggestion;
  }

  CLI::App app_;
  std::string help_;
};

void declare_flags(FlagParser& parser, CommandLine& line) {
  parser.add_files(line.files);
  parser.section("Input");
  parser.add("--shader=N|REGEX", line.shader, "Only shader N, from 0, or those whose --list-shaders line matches");
  parser.add("--split-input-file", line.split_input_file, "Compile the parts between '; -----' lines separately");

  parser.section("Target");
  parser.add("--gfx=GPU,...", line.gfx, "A level (gfx10.3), LLVM name (gfx1030), chip (navi21), or 'all' levels");
  parser.add("--wave=32|64", line.wave, "Default: the header, else what the lane masks show, else 64");

  parser.section("Passes");
  parser.add("--start-before=PASS", line.start_before, "Start here; in a log, this picks the dump");
  parser.add("--start-after=PASS", line.start_after, "Default: where the header or the earliest dump says");
  parser.add("--stop-before=PASS", line.stop_before, "Stop here, and emit IR");
  parser.add("--stop-after=PASS", line.stop_after, "Default: after 'emit'");
  parser.add("--run-pass=PASS,...", line.run_pass, "Run only these, from the first one's stage, and emit IR");
  parser.add("--disable-pass=PASS,...", line.disable_pass, "Run all but these");
  parser.add("-O0", line.optimization, "Run no optional pass");

  parser.section("Output");
  parser.add("--emit=KIND", line.emit, "ir, asm, bin, elf, stats or none. Default: asm, or ir after an early stop");
  parser.add("-o FILE", line.output, "Write the whole output or nothing; FOLDER/ gets a file for each result");
  parser.add("-j N", line.jobs, "Compile on N threads, or for 0 on every core; the output keeps its order");

  parser.section("Checking and debugging");
  parser.add("--[no-]verify-each", line.verify_each, "Verify after every pass, as well as the input");
  parser.add("--verify-diagnostics", line.verify_diagnostics,
             "Compare messages with 'expected-error {{...}}' comments");
  parser.add("--print-before=REGEX,...", line.print_before, "Print the IR to standard error before these passes");
  parser.add("--print-after=REGEX,...", line.print_after, "Print the IR to standard error after these passes");
  parser.add("--print-changed", line.print_changed, "Print what each pass changes, as a diff");
  parser.add("--time-passes", line.time_passes, "Print the time that each pass takes");
  parser.add("--bench=N", line.bench, "Emit the best time of N runs of the passes, in nanoseconds");

  parser.section("Information");
  parser.add("--list-passes", line.list_passes, "List the passes in order");
  parser.add("--list-gpus", line.list_gpus, "List the GPUs");
  parser.add("--list-shaders", line.list_shaders, "List the shaders in each FILE");
}

}  // namespace

std::optional<CommandLine> parse_command_line(int argc, const char* const* argv, Console& console) {
  CommandLine line;
  bool wants_version = false;
  bool wants_help = false;
  FlagParser parser;
  declare_flags(parser, line);
  parser.add("--version", wants_version, "Print the version");
  parser.add("-h, --help", wants_help, "Print this text");

  if (!parser.parse(argc, argv, console)) return std::nullopt;
  if (!wants_help && !wants_version) return line;
  console.output(wants_help ? parser.help() : "aco-run " ACO_VERSION "\n");
  return std::nullopt;
}

}  // namespace aco
