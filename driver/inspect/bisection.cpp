#include "driver/inspect/bisection.h"

#include <algorithm>
#include <memory>
#include <new>

#include <sys/mman.h>
#include <unistd.h>

#include "compiler/support/plural.h"
#include "driver/execute/execution_check.h"
#include "driver/input/lines.h"
#include "driver/inspect/line_diff.h"
#include "driver/inspect/rewrite_counter.h"
#include "driver/messages/diagnostic_printer.h"
#include "driver/system/files.h"
#include "driver/system/isolation.h"
#include "printer/ir_printer.h"

namespace aco {
namespace {

constexpr size_t max_diff_lines = 60;
constexpr size_t max_messages = 10;

/// A trial's exit status.
enum class Finding : uint8_t { Passes, Fails, CannotTell, CannotRun };

/// The last rewrite that a trial was allowed. It is in shared memory, to outlast a crash.
struct Rewrite {
  uint64_t number = 0;
  const Pass* pass = nullptr;
  /// How many passes had started.
  size_t passes = 0;
  Location location;
  char rule[128] = {};
};

class Recorder final : public RewriteCounter {
public:
  Recorder(uint64_t limit, const PassTracker& tracker, Rewrite& last)
      : RewriteCounter(limit), tracker_(tracker), last_(last) {}

private:
  void note_rewrite(std::string_view rule, Location location) override {
    last_ = {count(), tracker_.started().back(), tracker_.started().size(), location};
    rule.copy(last_.rule, sizeof last_.rule - 1);
  }

  const PassTracker& tracker_;
  Rewrite& last_;
};

class Bisection {
public:
  Bisection(const Batch& batch, const Job& job, const Source& source, Rewrite& last, Console& console)
      : batch_(batch),
        shader_(job.shader->text),
        options_(batch.options),
        last_(last),
        console_(console),
        printer_(source, console.has_colour()) {
    options_.chip = job.chip;
  }

  void run(std::string_view label) {
    const uint64_t all = batch_.rewrite_limit.value_or(RewriteCounter::no_limit);
    const Finding finding = trial(all);
    Rewrite culprit = last_;
    if (finding == Finding::Passes)
      return say(Severity::Note, {},
                 fmt::format("nothing fails{}, with {}", label, counted(culprit.number, "optional rewrite")));
    if (finding == Finding::CannotTell) {
      console_.raise_doubt();
      return show_failure(all);
    }
    console_.raise(ExitStatus::BadInput);
    if (finding == Finding::CannotRun) return show_failure(all);
    if (trial(0) == Finding::Fails) {
      say(Severity::Error, {}, fmt::format("no optional rewrite is at fault{}: it also fails with none", label));
      return show_failure(0);
    }

    const uint64_t total = culprit.number;
    for (uint64_t good = 0; good + 1 < culprit.number;) {
      const uint64_t middle = good + (culprit.number - good) / 2;
      if (trial(middle) != Finding::Fails)
        good = middle;
      else if (last_.number == middle)
        culprit = last_;
      else
        return say(Severity::Error, {}, "the passes do not repeat their rewrites from run to run");
    }
    if (!culprit.pass) return say(Severity::Error, {}, "the same result fails in one run and passes in the next");
    say(Severity::Error, culprit.location,
        fmt::format("rewrite {} of {} is the first that fails{}: '{}' in '{}'", culprit.number, total, label,
                    culprit.rule, culprit.pass->name));
    Console::show(run_forked([&] { return show_change(culprit); }).output);
    show_failure(culprit.number);
    say(Severity::Note, {},
        fmt::format("--bisect-limit={} passes, and --bisect-limit={} fails", culprit.number - 1, culprit.number));
  }

private:
  void say(Severity severity, Location location, std::string message) {
    Console::show(printer_.format({severity, location, std::move(message)}));
  }

  Finding trial(uint64_t limit, bool is_quiet = true) {
    last_ = {};
    const ProcessEnding ending = run_forked([&] { return static_cast<int>(judge(limit)); });
    // Such a trial says nothing about the rewrites, so the run ends as it would without a process of its own.
    if (ending.kind == ProcessEnding::Kind::OutOfMemory) throw std::bad_alloc();
    if (!is_quiet) Console::show(ending.output);
    if (ending.kind == ProcessEnding::Kind::NotStarted) {
      console_.fail(ExitStatus::BadInput, "cannot start a process for --bisect");
      return Finding::CannotRun;
    }
    if (ending.kind != ProcessEnding::Kind::Exited) {
      if (!is_quiet) say(Severity::Error, {}, fmt::format("the run ends with {}", name_of_signal(ending.code)));
      return Finding::Fails;
    }
    return ending.code > static_cast<int>(Finding::CannotRun) ? Finding::Fails : static_cast<Finding>(ending.code);
  }

  void show_failure(uint64_t limit) { trial(limit, false); }

  // ---- In the child ----

  Finding judge(uint64_t limit) {
    PassTracker tracker;
    Recorder recorder(limit, tracker, last_);
    options_.gate = &recorder;
    options_.watcher = &tracker;
    ExecutingObserver executor(batch_.executes_each_pass);
    executor.compare_with_log(shader_);
    std::vector<PassObserver*> observers;
    if (batch_.checks_execution) observers.push_back(&executor);

    Compiler compiler;
    Result result = compiler.compile(shader_, options_, observers);
    const emulator::Verdict verdict = result.program ? executor.judge(result.diagnostics) : emulator::Verdict::Same;
    const std::span<const Diagnostic> messages = result.diagnostics.messages();
    for (const Diagnostic& message : messages.first(std::min(messages.size(), max_messages)))
      Console::show(printer_.format(message));
    if (result.diagnostics.has_errors()) return tracker.started().empty() ? Finding::CannotRun : Finding::Fails;
    if (batch_.bisect_command) {
      std::string output;
      batch_.format->append(output, result, compiler.scratch());
      if (batch_.execution) batch_.execution->run(result, output);
      if (const Finding finding = ask_command(*batch_.bisect_command, output); finding != Finding::Passes)
        return finding;
    }
    return verdict == emulator::Verdict::CannotTell ? Finding::CannotTell : Finding::Passes;
  }

  /// The path is an argument of the shell, never a part of the text that it interprets.
  Finding ask_command(const std::string& command, std::string_view output) {
    constexpr int cannot_execute = 126;
    constexpr int not_found = 127;
    std::string path;
    const std::string_view extension = batch_.format->extension;
    const std::string suffix =
        fmt::format("{}{}", extension.empty() || extension.starts_with('.') ? "" : ".", extension);
    if (const std::error_code error = create_unique_file("", "bisect", suffix, output, path)) {
      say(Severity::Error, {}, fmt::format("cannot write a file for the command: {}", error.message()));
      return Finding::CannotRun;
    }
    const std::string arguments[] = {"/bin/sh", "-c", command, "sh", path};
    const ProcessEnding ending = run_command(arguments, {}, path.c_str());
    unlink(path.c_str());
    Console::show(ending.output);
    if (ending.kind != ProcessEnding::Kind::Exited && ending.kind != ProcessEnding::Kind::NotStarted) {
      say(Severity::Error, {}, fmt::format("the command ends with {}", name_of_signal(ending.code)));
      return Finding::Fails;
    }
    const int code = ending.kind == ProcessEnding::Kind::Exited ? ending.code : cannot_execute;
    if (code == 0) return Finding::Passes;
    const bool has_run = code != cannot_execute && code != not_found;
    say(Severity::Error, {}, has_run ? fmt::format("the command exits with {}", code) : "the command cannot be run");
    return has_run ? Finding::Fails : Finding::CannotRun;
  }

  /// The difference that the rewrite makes to the result of its pass. If the pass crashes, there is none to show.
  int show_change(const Rewrite& rewrite) const {
    std::string texts[2];
    for (const unsigned side : {0, 1}) {
      RewriteCounter counter(rewrite.number - 1 + side);
      const Result result = compile_partly(shader_, options_, rewrite.passes, counter);
      if (!result.program) return 1;
      print_program(texts[side], *result.program);
    }
    const std::string diff = unified_diff(texts[0], texts[1]);
    const std::vector<std::string_view> lines = lines_of(diff);
    std::string shown = "--- without the rewrite\n+++ with it\n";
    for (size_t i = 0; i < std::min(lines.size(), max_diff_lines); ++i)
      shown += fmt::format("{}\n", lines[i]);
    if (lines.size() > max_diff_lines)
      shown += fmt::format("... and {}\n", counted(lines.size() - max_diff_lines, "more line"));
    Console::show(console_.has_colour() ? colour_diff(shown) : shown);
    return 0;
  }

  const Batch& batch_;
  const ShaderText& shader_;
  Options options_;
  Rewrite& last_;
  Console& console_;
  DiagnosticPrinter printer_;
};

}  // namespace

void bisect(const Batch& batch, const Job& job, const Source& source, std::string_view label, Console& console) {
  void* shared = mmap(nullptr, sizeof(Rewrite), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) return console.fail(ExitStatus::BadInput, "no memory for --bisect");
  const auto unmap = [](Rewrite* rewrite) { munmap(rewrite, sizeof *rewrite); };
  const std::unique_ptr<Rewrite, decltype(unmap)> last(new (shared) Rewrite, unmap);
  Bisection(batch, job, source, *last, console).run(label.empty() ? "" : fmt::format(" for {}", label));
}

}  // namespace aco
