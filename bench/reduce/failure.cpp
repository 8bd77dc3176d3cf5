// A candidate is compiled in a forked process, which tells of each pass that it starts and then of its findings. So the
// pass is known even if the process dies.

#include "bench/reduce/failure.h"

#include <algorithm>
#include <cctype>
#include <cstring>

#include <unistd.h>

#include "driver/execute/executable.h"
#include "driver/execute/verdict_text.h"
#include "driver/input/lines.h"
#include "driver/input/source.h"
#include "driver/system/files.h"
#include "emulator/same_code.h"

namespace aco::reduce {
namespace {

using Kind = Failure::Kind;

/// The first character of a line from the forked process. Any other line is its own, such as a failed assertion's.
enum class Record : char { Pass = '\1', Error, Difference, Match };

void send(Record record, std::string_view text) {
  // Nobody is left to hear of a failed write.
  [[maybe_unused]] const std::error_code error =
      write_all(STDOUT_FILENO, fmt::format("\n{}{}\n", static_cast<char>(record), text));
}

class Witness final : public PassObserver {
public:
  explicit Witness(const Trial& trial)
      : trial_(trial), executes_(!trial.pattern && (!trial.wanted || trial.wanted->kind == Kind::Difference)) {}

  void before(const Pass& pass, const Program& program) override {
    send(Record::Pass, pass.name);
    if (executes_ && (versions_.empty() || is_suspect(pass))) versions_.push_back({{}, program.clone()});
  }

  void after(const Pass& pass, Program& program, PassContext& context) override {
    if (!executes_) return;
    if (!trial_.options.verify_each) verify_structure(program, context);
    if (!trial_.wanted || trial_.wanted->pass.empty() || is_suspect(pass))
      versions_.push_back({pass.name, program.clone()});
  }

  /// Blames a single pass if it can, and else the whole run.
  void report_difference() {
    Diagnostics obstacles;
    for (Version& version : versions_)
      if (!make_executable(version.program, obstacles)) return;
    if (!trial_.wanted && !trial_.executes_each_pass && versions_.size() > 2 &&
        emulator::compare_programs(versions_.front().program, versions_.back().program).verdict ==
            emulator::Verdict::Same)
      return;
    const bool wants_whole_run = trial_.wanted && trial_.wanted->pass.empty();
    for (size_t i = 1; i < versions_.size() && !wants_whole_run; ++i)
      if (!versions_[i].pass.empty() && report(versions_[i - 1].program, versions_[i].program, versions_[i].pass))
        return;
    if (versions_.size() > 2 && (!trial_.wanted || wants_whole_run))
      report(versions_.front().program, versions_.back().program, {});
  }

private:
  struct Version {
    std::string_view pass;
    Program program;
  };

  bool is_suspect(const Pass& pass) const { return trial_.wanted && trial_.wanted->pass == pass.name; }

  bool report(const Program& before, const Program& after, std::string_view pass) const {
    if (emulator::have_same_code(before, after)) return false;
    if (trial_.quick_steps &&
        !emulator::compare_programs(before, after, {.step_budget = trial_.quick_steps}).difference)
      return false;
    const std::optional<emulator::Difference> difference = emulator::compare_programs(before, after).difference;
    if (!difference) return false;
    send(Record::Pass, pass);
    send(Record::Difference, describe_difference(*difference));
    return true;
  }

  const Trial& trial_;
  bool executes_;
  std::vector<Version> versions_;
};

void report_match(const Trial& trial, const Result& result) {
  std::string output;
  Arena scratch;
  trial.format->append(output, result, scratch);
  if (!trial.pattern->matches_part_of(output)) return;
  const std::vector<std::string_view> lines = lines_of(output);
  const auto line = std::ranges::find_if(lines, [&](auto each) { return trial.pattern->matches_part_of(each); });
  send(Record::Match, line == lines.end() ? "" : trim(*line));
}

void compile_and_report(const Trial& trial, const std::string& text) {
  Witness witness(trial);
  PassObserver* const observers[] = {&witness};
  const Result result = compile_text(text, trial.options, observers);
  for (const Diagnostic& diagnostic : result.diagnostics.messages())
    if (diagnostic.severity == Severity::Error) send(Record::Error, diagnostic.message);
  if (!result.program) return;
  send(Record::Pass, {});
  if (trial.pattern) return report_match(trial, result);
  // How long an execution takes is bounded by its steps, and says nothing of the passes.
  lift_time_limit();
  witness.report_difference();
}

Failure read_report(const ProcessEnding& ending) {
  Failure failure;
  std::string last_words;
  for (const std::string_view line : lines_of(ending.output)) {
    if (line.empty()) continue;
    switch (static_cast<Record>(line.front())) {
    case Record::Pass:
      failure.pass = line.substr(1);
      last_words.clear();
      continue;
    case Record::Error: failure.kind = Kind::Error; break;
    case Record::Difference: failure.kind = Kind::Difference; break;
    case Record::Match: failure.kind = Kind::Match; break;
    default: last_words = line; continue;
    }
    failure.messages.emplace_back(line.substr(1));
  }
  if (ending.kind == ProcessEnding::Kind::TimedOut) return {Kind::Hang, failure.pass, {""}};
  if (ending.kind == ProcessEnding::Kind::Exited && ending.code == 0) return failure;
  if (ending.kind == ProcessEnding::Kind::Interrupted) return {};
  // A sanitizer exits rather than raise a signal, and its last line names the process.
  if (ending.kind == ProcessEnding::Kind::Exited)
    return {Kind::Crash, failure.pass, {fmt::format("exit status {}", ending.code)}};
  return {Kind::Crash, failure.pass, {last_words.empty() ? strsignal(ending.code) : last_words}};
}

Failure run_script(const Trial& trial, const std::string& text, std::string& problem) {
  if (const std::error_code error = write_file(trial.script_file, text)) {
    problem = fmt::format("cannot write '{}': {}", trial.script_file, error.message());
    return {};
  }
  std::vector<std::string> arguments = trial.script;
  arguments.push_back(trial.script_file);
  const ProcessEnding ending = run_command(arguments, trial.limits);
  if (ending.kind == ProcessEnding::Kind::NotStarted)
    problem = fmt::format("cannot run '{}': {}", arguments.front(), std::strerror(ending.code));
  if (ending.kind == ProcessEnding::Kind::TimedOut && !trial.wanted)
    problem = fmt::format("'{}' takes too long on the input; --timeout gives it more time", arguments.front());
  return ending.kind == ProcessEnding::Kind::Exited && ending.code == 0 ? Failure{Kind::Script, {}, {""}} : Failure();
}

}  // namespace

std::string gist_of(std::string_view message) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const auto is_letter = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; };
  std::string gist;
  while (!message.empty()) {
    const size_t length = std::find_if_not(message.begin() + 1, message.end(), is_letter) - message.begin();
    const bool is_name = message.front() == '%' || message.starts_with("BB") || is_digit(message.front());
    const size_t taken = is_name || is_letter(message.front()) ? length : 1;
    gist += is_name ? "#" : message.substr(0, taken);
    message.remove_prefix(taken);
  }
  return gist;
}

bool Failure::repeats(const Failure& original) const {
  if (kind != original.kind || pass != original.pass) return false;
  if (kind != Kind::Error && kind != Kind::Crash) return true;
  const std::string wanted = gist_of(original.messages.front());
  return std::ranges::any_of(messages, [&](const std::string& message) { return gist_of(message) == wanted; });
}

std::string Failure::describe() const {
  const std::string subject = pass.empty() ? "the run" : fmt::format("'{}'", pass);
  switch (kind) {
  case Kind::None: return "nothing fails";
  case Kind::Error: return fmt::format("{} fails: {}", pass.empty() ? "the input's check" : subject, messages.front());
  case Kind::Crash: return fmt::format("{} crashes: {}", subject, messages.front());
  case Kind::Hang: return subject + " does not end";
  case Kind::Difference: return fmt::format("{} changes {}", subject, messages.front());
  case Kind::Match: return "the output has a match" + (messages.front().empty() ? "" : ": " + messages.front());
  case Kind::Script: return "the script exits with 0";
  }
  return {};
}

Failure Trial::run(const std::string& text, std::string& problem) const {
  if (!script.empty()) return run_script(*this, text, problem);
  const auto work = [&] {
    compile_and_report(*this, text);
    return 0;
  };
  const ProcessEnding ending = run_forked(work, limits);
  if (ending.kind == ProcessEnding::Kind::OutOfMemory) {
    // A later candidate that needs too much is only a poor one.
    if (!wanted) problem = "out of memory";
    return {};
  }
  if (ending.kind != ProcessEnding::Kind::NotStarted) return read_report(ending);
  problem = fmt::format("cannot start a process: {}", std::strerror(ending.code));
  return {};
}

Result compile_text(const std::string& text, const Options& options, std::span<PassObserver* const> observers) {
  const std::vector<ShaderText> shaders = find_shaders({text});
  return shaders.empty() ? Result() : Compiler().compile(shaders.front(), options, observers);
}

}  // namespace aco::reduce
