#include "tools/aco-run/configure.h"

#include <algorithm>
#include <charconv>
#include <thread>
#include <utility>

#include "compiler/support/spelling.h"

namespace aco {
namespace {

constexpr unsigned max_threads = 256;

std::optional<unsigned> to_number(std::string_view text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

/// A suggestion if there is one, or else where to look.
std::string hint(const std::string& suggestion, std::string_view list_flag) {
  return suggestion.empty() ? fmt::format("; {} shows them all", list_flag) : suggestion;
}

class Configurer {
public:
  Configurer(const CommandLine& line, Console& console) : line_(line), console_(console) {}

  std::optional<Batch> run() {
    choose_input();
    choose_target();
    choose_passes();
    if (!console_.has_failed()) choose_output();
    choose_observers();
    choose_threads();
    return console_.has_failed() ? std::nullopt : std::optional(std::move(batch_));
  }

private:
  template <typename... Args>
  void reject(fmt::format_string<Args...> text, const Args&... args) {
    console_.fail(ExitStatus::BadUsage, "{}", fmt::vformat(text, fmt::make_format_args(args...)));
  }

  std::optional<Pattern> to_pattern(std::string_view flag, const std::string& expression) {
    Pattern pattern(expression);
    if (pattern.error().empty()) return pattern;
    reject("{} has an invalid regular expression: {}", flag, pattern.error());
    return std::nullopt;
  }

  const Pass* to_pass(const std::string& name) {
    const Pass* pass = find_pass(name);
    if (!pass) reject("unknown pass '{}'{}", name, hint(suggest_pass(name), "--list-passes"));
    return pass;
  }

  PassList to_passes(const CommandLine::List& names) {
    PassList passes;
    for (const std::string& name : names)
      if (const Pass* pass = to_pass(name)) passes.push_back(pass);
    return passes;
  }

  /// `end` is "start" or "stop".
  std::optional<Point> to_point(std::string_view end, const CommandLine::Value& before,
                                const CommandLine::Value& after) {
    if (before && after) reject("--{0}-before and --{0}-after exclude each other", end);
    if (!before && !after) return std::nullopt;
    const Pass* pass = to_pass(before ? *before : *after);
    if (!pass) return std::nullopt;
    return before ? Point::before(*pass) : Point::after(*pass);
  }

  /// The passes whose whole name or alias matches one of the expressions.
  PassList match_passes(std::string_view flag, const CommandLine::List& expressions) {
    PassList passes;
    for (const std::string& expression : expressions) {
      const std::optional<Pattern> pattern = to_pattern(flag, expression);
      if (!pattern) continue;
      const auto matches = [&](std::string_view name) { return !name.empty() && pattern->matches_all_of(name); };
      const size_t known = passes.size();
      for (const Pass& pass : all_passes())
        if (matches(pass.name) || std::ranges::any_of(pass.aliases, matches)) passes.push_back(&pass);
      if (passes.size() == known)
        reject("{}={} matches no pass{}", flag, expression, hint(suggest_pass(expression), "--list-passes"));
    }
    return passes;
  }

  void choose_input() {
    batch_.files = line_.files;
    batch_.splits_files = line_.split_input_file;
    if (line_.files.empty()) reject("no input file; give '-' to read standard input, or --help");
    if (std::ranges::count(line_.files, "-") > 1) reject("standard input can be read only once");
    if (!line_.shader) return;
    batch_.filter.number = to_number(*line_.shader);
    if (!batch_.filter.number) batch_.filter.pattern = to_pattern("--shader", *line_.shader);
  }

  void choose_target() {
    std::optional<unsigned>& wave_size = batch_.options.wave_size;
    if (line_.wave) {
      wave_size = to_number(*line_.wave);
      if (wave_size != 32U && wave_size != 64U) reject("--wave is 32 or 64, not '{}'", *line_.wave);
    }
    for (const std::string& name : line_.gfx) {
      const Chip* chip = find_chip(name);
      if (equal_ignoring_case(name, "all"))
        batch_.gpus.all_levels = true;
      else if (!chip)
        reject("unknown GPU '{}'{}", name, hint(suggest_chip(name), "--list-gpus"));
      else if (wave_size == 32U && !chip->has(Feature::Wave32))
        reject("{} has no wave32, which came with gfx10", name);
      else
        batch_.gpus.chips.push_back(chip);
    }
  }

  void choose_passes() {
    PassSelection& passes = batch_.options.passes;
    const std::optional<Point> stop = to_point("stop", line_.stop_before, line_.stop_after);
    passes.start = to_point("start", line_.start_before, line_.start_after);
    passes.stop = stop.value_or(Point::last());
    if (PassList only = to_passes(line_.run_pass); !only.empty()) {
      if (passes.start || stop) reject("--run-pass sets the start and the stop itself, so it excludes their flags");
      passes.select_only(std::move(only));
    }
    passes.disabled = to_passes(line_.disable_pass);
    passes.skips_optional = line_.optimization.has_value();
    if (line_.optimization.value_or("0") != "0")
      reject("there is no -O{}: every pass runs by default, and -O0 leaves out the optional ones", *line_.optimization);
    if (console_.has_failed()) return;
    if (const std::optional<std::string> problem = passes.contradiction()) reject("{}", *problem);
  }

  void choose_output() {
    Options& options = batch_.options;
    batch_.output_path = line_.output.value_or("-");
    if (batch_.output_path.empty()) reject("-o needs a value");
    if (line_.bench) {
      options.timed_runs = to_number(*line_.bench).value_or(0);
      if (options.timed_runs == 0) reject("--bench needs a number of runs above 0, not '{}'", *line_.bench);
      if (line_.emit) reject("--bench prints times, so it excludes --emit");
      batch_.format = &benchmark_format();
      return;
    }

    const bool has_binary = options.passes.reaches_emit();
    const std::string name = line_.emit.value_or(has_binary && line_.run_pass.empty() ? "asm" : "ir");
    batch_.format = find_output_format(name);
    if (!batch_.format)
      reject_format(name);
    else if (batch_.format->needs_binary && !has_binary)
      reject("--emit={} needs the 'emit' pass, which this run leaves out; --emit=ir shows its result", name);
    options.tolerates_invalid_input = name == "ir";
  }

  void reject_format(std::string_view name) {
    NearestName nearest(name);
    std::string names;
    for (const OutputFormat& format : output_formats()) {
      nearest.consider(format.name);
      names += fmt::format("{}{}", names.empty() ? "" : ", ", format.name);
    }
    reject("cannot emit '{}', only {}{}", name, names, nearest.suggestion());
  }

  void choose_observers() {
    batch_.options.verify_each = line_.verify_each;
    batch_.checks_expectations = line_.verify_diagnostics;
    batch_.printing = {match_passes("--print-before", line_.print_before),
                       match_passes("--print-after", line_.print_after), line_.print_changed};
    batch_.times_passes = line_.time_passes;
  }

  void choose_threads() {
    if (!line_.jobs) return;
    const std::optional<unsigned> count = to_number(*line_.jobs);
    if (!count) reject("-j needs a number of threads, not '{}'", *line_.jobs);
    batch_.threads = std::min(count > 0U ? *count : std::thread::hardware_concurrency(), max_threads);
  }

  const CommandLine& line_;
  Console& console_;
  Batch batch_;
};

}  // namespace

std::optional<Batch> configure_batch(const CommandLine& line, Console& console) {
  return Configurer(line, console).run();
}

}  // namespace aco
