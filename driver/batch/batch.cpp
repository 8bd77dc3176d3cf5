#include "driver/batch/batch.h"

#include <deque>
#include <filesystem>
#include <memory>
#include <utility>

#include "driver/batch/destination.h"
#include "driver/batch/joining.h"
#include "driver/batch/portion.h"
#include "driver/execute/execution_check.h"
#include "driver/inspect/bisection.h"
#include "driver/inspect/page_observer.h"
#include "driver/inspect/remarks.h"
#include "driver/messages/progress.h"
#include "driver/system/parallel.h"

namespace aco {
namespace {

/// A broken pass may fail on every shader of a corpus.
constexpr unsigned max_reproducers = 10;

/// How far reading is ahead of the results, so that no thread runs out of work behind a long job.
constexpr size_t portions_ahead = 8;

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
  BatchRun(const Batch& batch, Console& console)
      : batch_(batch),
        format_(*batch.format),
        console_(console),
        reader_(batch, console),
        destination_(batch.output_path, format_, console) {}

  void run() {
    // Only as far as it takes to know how results must be labelled, since no thread works yet.
    while (job_count_ <= batch_.files.size() && portions_.size() < portions_ahead && read_portion()) {
    }
    has_many_jobs_ = job_count_ > 1;
    names_each_job_ = job_count_ > batch_.files.size() || !reader_.at_end();
    if (batch_.bisects) return bisect_each();
    if (!destination_.prepare(job_count_, !reader_.at_end()) || !compile_each()) return;
    destination_.finish();
    if (batch_.times_passes) Console::show(times_.report());
    if (batch_.remarks && !has_remarks_ && !console_.has_failed()) warn_of_no_remarks(batch_.remarks->expression());
  }

private:
  /// Returns whether there was one.
  bool read_portion() {
    std::unique_ptr<Portion> portion = reader_.next();
    if (!portion) return false;
    const std::span<const Shader> shaders = portion->inventory.shaders;
    portion->jobs = batch_.joins ? plan_joined_jobs(shaders, batch_.splits_files, batch_.gpus, batch_.options)
                                 : plan_jobs(shaders, batch_.gpus, batch_.options);
    job_count_ += portion->jobs.size();
    portions_.push_back(std::move(portion));
    return true;
  }

  /// Returns whether it got to the end.
  bool compile_each() {
    OrderedWorkers<Compiler, Outcome> workers(has_many_jobs_ ? batch_.threads : 1);
    const auto start = [&](const Portion& portion) {
      for (const Job& job : portion.jobs)
        workers.add([this, &portion, &job](Compiler& compiler) { return work(compiler, portion.inventory, job); });
    };
    for (const std::unique_ptr<Portion>& portion : portions_)
      start(*portion);

    // A lone thread finds its text still in the cache if it does not read ahead. With several files it must, so that
    // the messages about them come in the same order for any number of threads.
    const size_t window = batch_.threads == 1 && batch_.files.size() == 1 ? 1 : portions_ahead;
    const auto read_ahead = [&] {
      while (portions_.size() < window && read_portion())
        start(*portions_.back());
    };

    Progress progress(batch_.files.size() > 1 || !reader_.at_end());
    for (read_ahead(); !portions_.empty(); read_ahead()) {
      progress.expect(job_count_, reader_.share_read());
      Portion& portion = *portions_.front();
      for (const Job& job : portion.jobs) {
        const Outcome outcome = workers.take();
        progress.hide();
        if (!deliver(portion, job, outcome)) return false;
        progress.advance(!outcome.chip);
      }
      progress.hide();
      portion.reporter.finish();
      portions_.pop_front();
    }
    return true;
  }

  /// Rules have no table, so a misspelt name shows only now.
  void warn_of_no_remarks(std::string_view expression) const {
    const Pipeline pipeline = batch_.options.passes.pipeline();
    console_.warn(fmt::format("--remarks={} matches no pass that ran and no rule that applied{}", expression,
                              find_pass(expression, pipeline) ? "" : suggest_pass(expression, pipeline)));
  }

  void bisect_each() {
    for (; !portions_.empty(); portions_.pop_front(), read_portion()) {
      for (const Job& job : portions_.front()->jobs) {
        const Source& source = portions_.front()->inventory.source_of(*job.shader);
        std::string label = has_many_jobs_ ? label_of(source, *job.shader) : "";
        if (job.chip && !label.empty()) label = fmt::format("gfx={} {}", short_name_of(*job.chip), label);
        bisect(batch_, job, source, label, console_);
      }
    }
  }

  Outcome work(Compiler& compiler, const Inventory& inventory, const Job& job) const {
    Outcome outcome;
    Options options = batch_.options;
    options.chip = job.chip;
    const auto compile_one = [&](const Shader& shader, const Options& own) {
      return compile(compiler, inventory.source_of(shader), shader, own, outcome);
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
  Result compile(Compiler& compiler, const Source& source, const Shader& shader, Options options,
                 Outcome& outcome) const {
    const std::string subject = has_many_jobs_ || batch_.joins ? label_of(source, shader) : "";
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

  static void report(Reporter& reporter, const Job& job, const Outcome& outcome) {
    for (size_t i = 0; i < job.parts.size(); ++i)
      reporter.report(*job.shader, job.parts[i].part, outcome.diagnostics_of_parts[i]);
    if (job.parts.empty() || job.parts.front().part == job.parts.back().part)
      return reporter.report(*job.shader, outcome.diagnostics);
    // A joined program does not know which file each of its lines is in.
    Diagnostics placeless;
    for (const Diagnostic& message : outcome.diagnostics.messages())
      placeless.add({.severity = message.severity, .message = message.message});
    reporter.report(*job.shader, placeless);
  }

  /// Returns whether it is worth going on.
  bool deliver(Portion& portion, const Job& job, const Outcome& outcome) {
    const Shader& shader = *job.shader;
    const Source& source = portion.inventory.source_of(shader);
    Console::show(outcome.printouts);
    times_.add(outcome.times);
    has_remarks_ |= outcome.has_remarks;
    if (outcome.lacks_gpu) {
      console_.fail(ExitStatus::BadUsage, "no GPU for '{}': give --gfx, as in --gfx=gfx10.3, or a '.gfx' line",
                    source.name);
      return false;
    }
    report(portion.reporter, job, outcome);
    if (outcome.reproducer && reproducers_++ < max_reproducers) {
      DiagnosticPrinter printer(source, console_.has_colour());
      Console::show(printer.format(outcome.reproducer->save(*batch_.reproducers)));
    }
    if (outcome.has_doubt) console_.raise_doubt();
    if (!outcome.chip) return true;
    if (destination_.is_folder())
      return destination_.write(outcome.content, file_stem_of(source.name, shader, *outcome.chip));

    const std::string framed = frame(source, shader, outcome);
    has_written_ = true;
    return destination_.write(framed);
  }

  /// A result with what sets it apart from the others in the same stream.
  std::string frame(const Source& source, const Shader& shader, const Outcome& outcome) const {
    if (format_.kind == OutputKind::Row) return frame_row(source, shader, outcome);
    if (format_.kind != OutputKind::Text || !has_many_jobs_) return outcome.content;
    const std::string_view separator = has_written_ && batch_.splits_files ? "; -----\n" : "";
    return fmt::format("{}; gfx={} {}\n{}", separator, short_name_of(*outcome.chip), label_of(source, shader),
                       outcome.content);
  }

  std::string frame_row(const Source& source, const Shader& shader, const Outcome& outcome) const {
    std::string text;
    if (!has_written_) text = fmt::format("file\t{}{}\n", format_.columns(), names_each_job_ ? "\tgfx\tshader" : "");
    text += fmt::format("{}\t{}", printable(source.name), outcome.content);
    if (names_each_job_) text += fmt::format("\t{}\t{}", short_name_of(*outcome.chip), shader.number);
    return text + '\n';
  }

  std::string label_of(const Source& source, const Shader& shader) const {
    std::string label = fmt::format("shader={}", shader.number);
    if (batch_.files.size() > 1) label += " file=" + printable(source.name);
    return label;
  }

  static std::string file_stem_of(const std::string& name, const Shader& shader, const Chip& chip) {
    const std::string stem = name == standard_input_name ? "stdin" : std::filesystem::path(name).stem().string();
    return fmt::format("{}.{}.{}", stem, shader.number, short_name_of(chip));
  }

  const Batch& batch_;
  const OutputFormat& format_;
  Console& console_;
  PortionReader reader_;
  std::deque<std::unique_ptr<Portion>> portions_;
  size_t job_count_ = 0;
  bool has_many_jobs_ = false;
  /// Whether a row of a table needs more than its file's name.
  bool names_each_job_ = false;
  Destination destination_;
  TimingObserver times_;
  unsigned reproducers_ = 0;
  bool has_written_ = false;
  bool has_remarks_ = false;
};

}  // namespace

void run_batch(const Batch& batch, Console& console) { BatchRun(batch, console).run(); }

void list_shaders(const Batch& batch, Console& console) {
  PortionReader reader(batch, console);
  while (const std::unique_ptr<Portion> portion = reader.next()) {
    std::string text;
    for (const Shader& shader : portion->inventory.shaders) {
      text += shader.list_entry();
      if (batch.files.size() > 1) text += " file=" + printable(portion->inventory.source_of(shader).name);
      text += '\n';
    }
    if (!console.output(text)) return;
  }
}

}  // namespace aco
