#include "tools/aco-run/configure.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "compiler/support/spelling.h"
#include "parser/directives.h"
#include "tools/common/flag_values.h"

namespace aco {
namespace {

class Configurer {
public:
  Configurer(const Tool& tool, const CommandLine& line, Console& console)
      : tool_(tool), line_(line), console_(console), pipeline_(pipeline_of(line, console)) {}

  std::optional<Batch> run() {
    batch_.options.passes.stop = Point::last(pipeline_);
    choose_input();
    choose_target();
    add_passes();
    choose_passes();
    if (!console_.has_failed()) choose_output();
    choose_observers();
    read_environment();
    choose_bisection();
    if (line_.join) choose_joining();
    choose_reproducers();
    if (line_.print_liveness && !console_.has_failed()) choose_liveness();
    if (line_.jobs) batch_.threads = to_thread_count(*line_.jobs, console_);
    return console_.has_failed() ? std::nullopt : std::optional(std::move(batch_));
  }

private:
  template <typename... Args>
  void reject(fmt::format_string<Args...> text, const Args&... args) {
    console_.fail(ExitStatus::BadUsage, "{}", fmt::vformat(text, fmt::make_format_args(args...)));
  }

  const Pass* to_pass(const std::string& name) {
    const Pass* pass = batch_.options.passes.find(name);
    if (!pass) reject("unknown pass '{}'{}", name, hint(suggest_pass(name, pipeline_), "--list-passes"));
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
      const std::optional<Pattern> pattern = to_pattern(flag, expression, console_);
      if (!pattern) continue;
      const auto matches = [&](std::string_view name) { return !name.empty() && pattern->matches_all_of(name); };
      const size_t known = passes.size();
      for (const Pass& pass : all_passes(pipeline_))
        if (matches(pass.name) || std::ranges::any_of(pass.aliases, matches)) passes.push_back(&pass);
      for (const Pass* pass : batch_.options.passes.added)
        if (matches(pass->name)) passes.push_back(pass);
      if (passes.size() == known)
        reject("{}={} matches no pass{}", flag, expression, hint(suggest_pass(expression, pipeline_), "--list-passes"));
    }
    return passes;
  }

  std::optional<uint16_t> to_register_limit(std::string_view flag, const CommandLine::Value& text, unsigned highest) {
    if (!text) return std::nullopt;
    const unsigned limit = to_number(*text).value_or(0);
    if (limit == 0 || limit > highest) reject("{} needs a number from 1 to {}, not '{}'", flag, highest, *text);
    return static_cast<uint16_t>(limit);
  }

  void choose_input() {
    batch_.files = line_.files;
    batch_.splits_files = line_.split_input_file;
    batch_.options.source = line_.source.to_options(console_);
    check_files(line_.files, console_);
    if (line_.shader) batch_.filter = to_shader_filter(*line_.shader, console_);
  }

  void choose_target() {
    std::optional<unsigned>& wave_size = batch_.options.wave_size;
    if (line_.wave) wave_size = to_wave_size(*line_.wave, console_);
    for (const std::string& name : line_.gfx) {
      if (equal_ignoring_case(name, "all"))
        batch_.gpus.all_levels = true;
      else if (const Chip* chip = to_chip(name, wave_size, console_))
        batch_.gpus.chips.push_back(chip);
    }
    batch_.options.max_sgprs = to_register_limit("--max-sgprs", line_.max_sgprs, highest_sgpr_limit);
    batch_.options.max_vgprs = to_register_limit("--max-vgprs", line_.max_vgprs, highest_vgpr_limit);
  }

  void add_passes() {
    for (const std::string& name : line_.add_pass) {
      const auto pass = std::ranges::find(tool_.passes, name, &Pass::name);
      if (pass == tool_.passes.end() || pass->follows->pipeline != pipeline_)
        reject("{} cannot add '{}'{}", tool_.flag, name, hint("", "--list-passes"));
      else
        batch_.options.passes.added.push_back(&*pass);
    }
  }

  void choose_passes() {
    PassSelection& passes = batch_.options.passes;
    const std::optional<Point> stop = to_point("stop", line_.stop_before, line_.stop_after);
    passes.start = to_point("start", line_.start_before, line_.start_after);
    passes.stop = stop.value_or(Point::last(pipeline_));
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
    if (line_.exec || line_.trace || line_.exec_inputs) return choose_execution();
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
    else if (batch_.format->needs_binary && pipeline_ == Pipeline::Mali)
      reject("--emit={} needs machine code, and the Mali pipeline generates none; --emit=ir shows its NIR", name);
    else if (batch_.format->needs_binary && !has_binary)
      reject("--emit={} needs the 'emit' pass, which this run leaves out; --emit=ir shows its result", name);
    options.tolerates_invalid_input = name == "ir";
    options.measures_demand = name == "stats";
  }

  void choose_execution() {
    if (line_.emit || line_.bench) return reject("--exec prints values, so it excludes --emit and --bench");
    batch_.format = &transcript_format();
    batch_.execution.emplace().traces = line_.trace;
    if (line_.exec_inputs) batch_.execution->scenario = load_scenario(*line_.exec_inputs, console_);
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
    batch_.options.hardware_checks = {line_.verify_waits, line_.verify_hazards};
    batch_.checks_execution = line_.check_exec || line_.check_exec_each;
    batch_.executes_each_pass = line_.check_exec_each;
    batch_.checks_expectations = line_.verify_diagnostics;
    batch_.printing = {match_passes("--print-before", line_.print_before),
                       match_passes("--print-after", line_.print_after), line_.print_changed, line_.print_liveness,
                       console_.has_colour()};
    if (line_.remarks) batch_.remarks = to_pattern("--remarks", *line_.remarks, console_);
    batch_.page_passes = match_passes("--html-passes", line_.html_passes);
    if (!line_.html_passes.empty() && line_.emit != "html") reject("--html-passes needs --emit=html");
    batch_.times_passes = line_.time_passes;
  }

  void read_environment() {
    const char* list = std::getenv("ACO_DEBUG");
    Diagnostics unknown_names;
    batch_.debug = read_debug_options(list ? list : "", unknown_names);
    apply_debug_options(batch_.debug, batch_.options);
    for (const Diagnostic& warning : unknown_names.messages())
      console_.warn(warning.message);
  }

  void choose_bisection() {
    if (line_.bisect_limit) {
      batch_.rewrite_limit = to_number(*line_.bisect_limit);
      if (!batch_.rewrite_limit) reject("--bisect-limit needs a number, not '{}'", *line_.bisect_limit);
      if (line_.bench) reject("--bench times whole passes, so it excludes --bisect-limit");
    }
    batch_.bisect_command = line_.bisect_command;
    batch_.bisects = line_.bisect || line_.bisect_command;
    if (!batch_.bisects) return;
    batch_.options.verify_each = true;
    batch_.checks_execution |= !line_.bisect_command;
    if (line_.output || line_.bench || line_.time_passes || line_.remarks || line_.verify_diagnostics ||
        !batch_.printing.is_empty() || line_.emit == "html")
      reject("--bisect prints only its finding; use --bisect-limit with the flags that write, print, time or expect");
  }

  void choose_joining() {
    batch_.joins = true;
    if (!batch_.options.passes.reaches_emit()) reject("--join joins machine code, so it needs every pass up to 'emit'");
    if (batch_.bisects || line_.bench || line_.emit == "html")
      reject("--join excludes --bisect, --bench and --emit=html, which follow one program");
  }

  void choose_reproducers() {
    if (line_.reproducers ? *line_.reproducers == "none" : line_.verify_diagnostics) return;
    std::string command(tool_.name);
    for (const Pass* pass : batch_.options.passes.added)
      command += fmt::format(" {}={}", tool_.flag, pass->name);
    batch_.reproducers = {line_.reproducers.value_or(""), command};
  }

  void choose_liveness() {
    const Point stop = batch_.options.passes.stop;
    if (batch_.format->name == "ir" && stop <= Point::after_ra())
      batch_.format = &liveness_format();
    else if (batch_.printing.before.empty() && batch_.printing.after.empty())
      reject("--print-liveness needs printed IR in SSA form: stop by 'ra', or give --print-before or --print-after");
  }

  const Tool& tool_;
  const CommandLine& line_;
  Console& console_;
  Pipeline pipeline_;
  Batch batch_;
};

}  // namespace

Pipeline pipeline_of(const CommandLine& line, Console& console) {
  const std::string name = line.nir_pipeline.value_or("amd");
  if (equal_ignoring_case(name, "mali")) return Pipeline::Mali;
  if (!equal_ignoring_case(name, "amd"))
    console.fail(ExitStatus::BadUsage, "--nir-pipeline needs 'amd' or 'mali', not '{}'", name);
  return Pipeline::Amd;
}

std::optional<Batch> configure_batch(const Tool& tool, const CommandLine& line, Console& console) {
  return Configurer(tool, line, console).run();
}

}  // namespace aco
