#include "driver/batch.h"

#include <filesystem>
#include <utility>

#include "driver/bisection.h"
#include "driver/destination.h"
#include "driver/execution_check.h"
#include "driver/joining.h"
#include "driver/page_observer.h"
#include "driver/parallel.h"
#include "driver/progress.h"
#include "driver/remarks.h"
#include "driver/reporter.h"

namespace aco {
namespace {

/// A broken pass may fail on every shader of a corpus.
constexpr unsigned max_reproducers = 10;

Inventory take_inventory(std::span<Source> sources, const Batch& batch, Console& console) {
  Inventory inventory(sources, batch.splits_files, batch.options.source, batch.threads);
  const size_t dropped =
      std::erase_if(inventory.shaders, [&](const Shader& shader) { return !batch.filter.accepts(shader); });
  if (dropped && inventory.shaders.empty()) {
    console.fail(ExitStatus::BadInput, "--shader matches no shader; the input has {}, which --list-shaders shows",
                 dropped);
  }
  return inventory;
}

/// What a worker hands back. The program itself is freed by then.
struct Outcome {
  Diagnostics diagnostics;
  std::vector<Diagnostics> diagnostics_of_parts;
  bool lacks_gpu = false;
  bool has_doubt = false;
  bool has_remarks = false;
  /// Null if the job failed.
  const Chip* chip = nullptr;
  std::string content;
  std::string printouts;
  TimingObserver times;
  std::optional<Reproducer> reproducer;
};

class BatchRun {
public:
  BatchRun(const Batch& batch, const Inventory& inventory, Console& console)
      : batch_(batch),
        format_(*batch.format),
        inventory_(inventory),
        console_(console),
        jobs_(batch.joins ? plan_joined_jobs(inventory.shaders, batch.splits_files, batch.gpus, batch.options)
                          : plan_jobs(inventory.shaders, batch.gpus, batch.options)),
        reporter_(inventory.parts, batch.checks_expectations, console),
        destination_(batch.output_path, format_, console) {}

  void run() {
    if (batch_.bisects) return bisect_each();
    if (!destination_.prepare(jobs_.size())) return;
    bool is_complete = true;
    Progress progress(jobs_.size(), batch_.files.size() > 1);
    map_in_order<Compiler>(
        jobs_.size(), batch_.threads, [&](Compiler& compiler, size_t i) { return work(compiler, jobs_[i]); },
        [&](size_t i, const Outcome& outcome) {
          progress.hide();
          is_complete = deliver(jobs_[i], outcome);
          if (is_complete) progress.advance(!outcome.chip);
          return is_complete;
        });
    if (!is_complete) return;
    reporter_.finish();
    destination_.finish();
    if (batch_.times_passes) Console::show(times_.report());
    if (batch_.remarks && !has_remarks_ && !console_.has_failed()) warn_of_no_remarks(batch_.remarks->expression());
  }

private:
  /// Rules have no table, so a misspelt name shows only now.
  void warn_of_no_remarks(std::string_view expression) const {
    const Pipeline pipeline = batch_.options.passes.pipeline();
    console_.warn(fmt::format("--remarks={} matches no pass that ran and no rule that applied{}", expression,
                              find_pass(expression, pipeline) ? "" : suggest_pass(expression, pipeline)));
  }

  void bisect_each() {
    for (const Job& job : jobs_) {
      std::string label = jobs_.size() > 1 ? label_of(*job.shader) : "";
      if (job.chip && !label.empty()) label = fmt::format("gfx={} {}", short_name_of(*job.chip), label);
      bisect(batch_, job, inventory_.source_of(*job.shader), label, console_);
    }
  }

  Outcome work(Compiler& compiler, const Job& job) const {
    Outcome outcome;
    Options options = batch_.options;
    options.chip = job.chip;
    const auto compile_one = [&](const Shader& shader, const Options& own) {
      return compile(compiler, shader, own, outcome);
    };
    Result result;
    if (job.parts.empty()) {
      result = compile_one(*job.shader, options);
    } else {
      JoinedResult joined = compile_and_join(job.parts, options, compile_one, compiler.scratch());
      result = std::move(joined.whole);
      outcome.diagnostics_of_parts = std::move(joined.diagnostics);
    }
    if (result.program) {
      outcome.chip = &result.program->target.chip();
      format_.append(outcome.content, result, compiler.scratch());
      if (batch_.execution) outcome.has_doubt |= !batch_.execution->run(result, outcome.content);
    }
    outcome.diagnostics = std::move(result.diagnostics);
    outcome.lacks_gpu = result.lacks_gpu;
    return outcome;
  }

  /// With the observers that the batch asks for.
  Result compile(Compiler& compiler, const Shader& shader, Options options, Outcome& outcome) const {
    const Source& source = inventory_.source_of(shader);
    const std::string subject = jobs_.size() > 1 || batch_.joins ? label_of(shader) : "";
    PrintingObserver printer(batch_.printing, subject, outcome.printouts);
    ExecutingObserver executor(batch_.executes_each_pass);
    executor.compare_with_log(shader.text);
    PageObserver page(batch_.page_passes);
    DebugObserver debugger(batch_.debug, outcome.printouts);
    std::vector<PassObserver*> observers;
    if (!batch_.debug.empty()) observers.push_back(&debugger);
    if (format_.kind == OutputKind::Page) observers.push_back(&page);
    if (batch_.checks_execution) observers.push_back(&executor);
    if (!batch_.printing.is_empty()) observers.push_back(&printer);

    const uint64_t limit = batch_.rewrite_limit.value_or(RewriteCounter::no_limit);
    RewriteCounter counter(limit);
    if (batch_.rewrite_limit) options.gate = &counter;
    std::optional<RemarkObserver> remarker;
    if (batch_.remarks) {
      observers.push_back(&remarker.emplace(*batch_.remarks, limit, source, subject, outcome.printouts));
      options.gate = &*remarker;
      options.remarks = &remarker->inbox();
    }
    if (batch_.times_passes) observers.push_back(&outcome.times);
    std::optional<FailureWatch> watch;
    if (batch_.reproducers)
      watch.emplace(*batch_.reproducers, source, shader.text, options, batch_.rewrite_limit, outcome.printouts,
                    console_.has_colour());

    Result result = compiler.compile(shader.text, options, observers);
    if (watch) watch->finish(result);
    outcome.has_remarks |= remarker && remarker->has_spoken();
    const emulator::Verdict verdict = executor.judge(result.diagnostics);
    if (watch && !outcome.reproducer) outcome.reproducer = watch->reproducer(executor.culprit());
    if (verdict == emulator::Verdict::Different) result.program.reset();
    if (result.program && format_.kind == OutputKind::Page)
      page.print(outcome.content, *result.program, source, shader, options);
    outcome.has_doubt |= verdict == emulator::Verdict::CannotTell;
    return result;
  }

  void report(const Job& job, const Outcome& outcome) {
    for (size_t i = 0; i < job.parts.size(); ++i)
      reporter_.report(*job.shader, job.parts[i].part, outcome.diagnostics_of_parts[i]);
    if (job.parts.empty() || job.parts.front().part == job.parts.back().part)
      return reporter_.report(*job.shader, outcome.diagnostics);
    // A joined program does not know which file each of its lines is in.
    Diagnostics placeless;
    for (const Diagnostic& message : outcome.diagnostics.messages())
      placeless.add({.severity = message.severity, .message = message.message});
    reporter_.report(*job.shader, placeless);
  }

  /// Returns whether it is worth going on.
  bool deliver(const Job& job, const Outcome& outcome) {
    const Shader& shader = *job.shader;
    Console::show(outcome.printouts);
    times_.add(outcome.times);
    has_remarks_ |= outcome.has_remarks;
    if (outcome.lacks_gpu) {
      console_.fail(ExitStatus::BadUsage, "no GPU for '{}': give --gfx, as in --gfx=gfx10.3, or a '.gfx' line",
                    inventory_.source_of(shader).name);
      return false;
    }
    report(job, outcome);
    if (outcome.reproducer && reproducers_++ < max_reproducers) {
      DiagnosticPrinter printer(inventory_.source_of(shader), console_.has_colour());
      Console::show(printer.format(outcome.reproducer->save(*batch_.reproducers)));
    }
    if (outcome.has_doubt) console_.raise_doubt();
    if (!outcome.chip) return true;
    if (destination_.is_folder()) return destination_.write(outcome.content, file_stem_of(shader, *outcome.chip));

    const std::string framed = frame(shader, outcome);
    has_written_ = true;
    return destination_.write(framed);
  }

  /// A result with what sets it apart from the others in the same stream.
  std::string frame(const Shader& shader, const Outcome& outcome) const {
    if (format_.kind == OutputKind::Row) return frame_row(shader, outcome);
    if (format_.kind != OutputKind::Text || jobs_.size() == 1) return outcome.content;
    const std::string_view separator = has_written_ && batch_.splits_files ? "; -----\n" : "";
    return fmt::format("{}; gfx={} {}\n{}", separator, short_name_of(*outcome.chip), label_of(shader), outcome.content);
  }

  std::string frame_row(const Shader& shader, const Outcome& outcome) const {
    const bool file_is_ambiguous = jobs_.size() > batch_.files.size();
    std::string text;
    if (!has_written_) text = fmt::format("file\t{}{}\n", format_.columns(), file_is_ambiguous ? "\tgfx\tshader" : "");
    text += fmt::format("{}\t{}", printable(inventory_.source_of(shader).name), outcome.content);
    if (file_is_ambiguous) text += fmt::format("\t{}\t{}", short_name_of(*outcome.chip), shader.number);
    return text + '\n';
  }

  std::string label_of(const Shader& shader) const {
    std::string label = fmt::format("shader={}", shader.number);
    if (batch_.files.size() > 1) label += " file=" + printable(inventory_.source_of(shader).name);
    return label;
  }

  std::string file_stem_of(const Shader& shader, const Chip& chip) const {
    const std::string& name = inventory_.source_of(shader).name;
    const std::string stem = name == standard_input_name ? "stdin" : std::filesystem::path(name).stem().string();
    return fmt::format("{}.{}.{}", stem, shader.number, short_name_of(chip));
  }

  const Batch& batch_;
  const OutputFormat& format_;
  const Inventory& inventory_;
  Console& console_;
  const std::vector<Job> jobs_;
  Reporter reporter_;
  Destination destination_;
  TimingObserver times_;
  unsigned reproducers_ = 0;
  bool has_written_ = false;
  bool has_remarks_ = false;
};

}  // namespace

void run_batch(const Batch& batch, Console& console) {
  std::vector<Source> sources = read_sources(batch.files, console);
  const Inventory inventory = take_inventory(sources, batch, console);
  BatchRun(batch, inventory, console).run();
}

void list_shaders(const Batch& batch, Console& console) {
  std::vector<Source> sources = read_sources(batch.files, console);
  const Inventory inventory = take_inventory(sources, batch, console);
  Reporter(inventory.parts, false, console).finish();
  std::string text;
  for (const Shader& shader : inventory.shaders) {
    text += shader.list_entry();
    if (batch.files.size() > 1) text += " file=" + printable(inventory.source_of(shader).name);
    text += '\n';
  }
  console.output(text);
}

}  // namespace aco
