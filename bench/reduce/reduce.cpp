// A reduction finds the failure, shrinks the program at the stage of the input, where ifs and loops come away whole,
// and then moves it up to the pass at fault and shrinks it again, so that the test depends on no other pass.

#include "bench/reduce/reduce.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <utility>

#include <unistd.h>

#include "bench/reduce/search.h"
#include "bench/reduce/test_file.h"
#include "bench/reduce/tidy.h"
#include "bench/reduce/values.h"
#include "compiler/support/plural.h"
#include "driver/entry.h"
#include "driver/input/lines.h"
#include "driver/messages/reporter.h"
#include "driver/system/files.h"

namespace aco::reduce {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = Failure::Kind;

class Reduction final : Judge {
public:
  /// `directives` are the input's for an execution.
  Reduction(const Request& request, std::string_view directives, Console& console)
      : request_(request), console_(console), trial_(request.trial) {
    if (!trial_.script.empty())
      for (const std::string_view line : lines_of(directives))
        directives_.push_back(fmt::format("{}\n", line));
    // The program's directives have taken these over.
    Options& options = trial_.options;
    options.chip = nullptr;
    options.wave_size = {};
    options.max_sgprs = options.max_vgprs = {};
    options.tolerates_invalid_input = false;
  }

  /// `plan` is the passes that are to run on the program.
  void run(Program program, PassList plan) {
    const size_t original_size = count_instructions(program);
    if (!find_failure(program)) return;
    Console::show(printable(failure_.describe()) + "\n");
    cut_plan(plan);
    Reader reader(program);
    drop_directives(text_of(program));
    note_improvement(program, text_of(program));
    program = shrink(std::move(program), reader, *this);
    if (!request_.keeps_stage) advance(program, reader, leave_input(program, reader, plan));
    if (!must_stop()) finish(program, reader);

    clear_progress();
    if (request_.output_path == "-") console_.output(test_);
    if (console_.has_failed()) return;
    Console::show(fmt::format("{} from {} to {} in {}{}\n", must_stop() ? "interrupted after reducing" : "reduced",
                              counted(original_size, "instruction"), size_, counted(tries_, "try", "tries"),
                              request_.output_path == "-" ? "" : ": " + printable(request_.output_path)));
  }

private:
  std::string with_directives(std::string text) const {
    for (const std::string& line : directives_)
      text += line;
    return text;
  }

  /// From the last on, since a directive can only need those before it.
  void drop_directives(const std::string& text) {
    for (size_t i = directives_.size(); i-- > 0;)
      if (std::string line = std::exchange(directives_[i], {}); !line.empty() && !still_fails(text))
        directives_[i] = std::move(line);
  }

  Failure try_text(const std::string& text) {
    std::string problem;
    Failure failure = trial_.run(with_directives(text), problem);
    ++tries_;
    if (!problem.empty()) fail(problem);
    show_progress();
    return failure;
  }

  void fail(std::string_view problem) {
    clear_progress();
    console_.fail(ExitStatus::BadInput, "{}", problem);
  }

  bool find_failure(const Program& program) {
    if (request_.shows_progress) Console::show("looking for the failure");
    failure_ = latest_ = try_text(text_of(program));
    clear_progress();
    if (must_stop()) return false;
    if (trial_.pattern && failure_.kind != Kind::Match)
      fail(failure_ ? "there is no output to match, since " + failure_.describe()
                    : "--match finds nothing in the output");
    else if (!failure_ && !trial_.script.empty())
      fail(fmt::format("'{}' must exit with 0 on the input, which says that it fails", trial_.script.front()));
    else if (!failure_)
      fail(
          "nothing fails: the passes succeed and no execution shows a difference; --match and --test can define a "
          "failure");
    trial_.wanted = &failure_;
    // Every candidate that is kept costs the whole limit, and no pass that ends needs so long for a smaller program.
    if (failure_.kind == Kind::Hang)
      trial_.limits.time = std::max(trial_.limits.time / 40, std::chrono::milliseconds(50));
    return !console_.has_failed();
  }

  /// Passes after the one at fault have no part in the failure.
  void cut_plan(PassList& plan) {
    PassSelection& passes = trial_.options.passes;
    if (const auto culprit = std::ranges::find(plan, failure_.pass, &Pass::name); culprit == plan.end()) {
      plan.clear();
    } else {
      plan.erase(std::find(plan.rbegin(), plan.rend(), *culprit).base(), plan.end());
      if (passes.only.empty() && plan.size() > 1)
        passes.stop = Point::after(*plan.back());
      else
        select(passes, plan);
    }
  }

  static void select(PassSelection& passes, std::span<const Pass* const> only) {
    PassSelection selection;
    selection.select_only({only.begin(), only.end()});
    for (const Pass* pass : passes.added)
      if (std::ranges::count(only, pass)) selection.added.push_back(pass);
    passes = std::move(selection);
  }

  /// A fault after selection is better shown without it, so NIR first moves to just there. Returns the rest of the
  /// plan.
  std::span<const Pass* const> leave_input(Program& program, Reader& reader, std::span<const Pass* const> plan) {
    const size_t on_input = std::ranges::count(plan, Form::Input, &Pass::needs);
    if (on_input == 0 || on_input == plan.size()) return plan;
    const Options options = trial_.options;
    std::optional<Program> selected = move_forward(program, options, plan, on_input);
    if (!selected) {
      trial_.options = options;
      return plan;
    }
    reader = Reader(*selected);
    note_improvement(*selected, text_of(*selected));
    program = shrink(std::move(*selected), reader, *this);
    return plan.subspan(on_input);
  }

  /// The program after the first passes of the plan, if the others still fail on it. They become the trial's.
  std::optional<Program> move_forward(const Program& program, const Options& options, std::span<const Pass* const> plan,
                                      size_t done) {
    Options lead_in = options;
    select(lead_in.passes, plan.first(done));
    std::optional<Program> later = compile_text(text_of(program), lead_in).program;
    trial_.options = options;
    trial_.quick_steps = 0;
    select(trial_.options.passes, plan.subspan(done));
    return later && still_fails(text_of(*later)) ? std::move(later) : std::nullopt;
  }

  /// Moves the program to the latest stage from which it still fails, unless the test would get much longer.
  void advance(Program& program, Reader& reader, std::span<const Pass* const> plan) {
    const Options options = trial_.options;
    for (size_t done = plan.size(); done-- > 1 && !must_stop();) {
      std::optional<Program> later = move_forward(program, options, plan, done);
      if (!later) continue;

      constexpr size_t always_short = 10;
      const size_t longest = std::max(count_instructions(program) * 5 / 4, always_short);
      const Reader later_reader(*later);
      is_saving_ = false;
      later = shrink(std::move(*later), later_reader, *this);
      is_saving_ = true;
      // Blocks with exec masks are much harder to read than the `if` that they come from.
      const bool is_clearer =
          later->blocks.size() == 1 || later->form == program.form || program.form != Form::Selected;
      if (must_stop() || count_instructions(*later) > longest || !is_clearer) break;
      program = std::move(*later);
      reader = later_reader;
      return;
    }
    trial_.options = options;
  }

  void finish(const Program& program, const Reader& reader) {
    start_edit("tidying");
    trial_.quick_steps = 0;
    const std::string text = tidy(program, reader, *this);
    drop_directives(text);
    // This puts the names of the final text in the messages, and gives a hang all its time again.
    trial_.limits = request_.trial.limits;
    if (still_fails(text))
      note_improvement(reader.read(text).value_or(program.clone()), text);
    else if (!must_stop())
      fail("the reduced program does not fail when it is tried again; is the failure a matter of chance or of time?");
  }

  // ---- For the search ----

  bool still_fails(const std::string& text) override {
    if (must_stop()) return false;
    Failure failure = try_text(text);
    if (!failure.repeats(failure_) || must_stop()) return false;
    const std::string gist = gist_of(failure_.messages.front());
    std::ranges::stable_partition(failure.messages, [&](const std::string& each) { return gist_of(each) == gist; });
    latest_ = std::move(failure);
    return true;
  }

  bool must_stop() const override {
    return console_.has_failed() || (trial_.limits.is_interrupted && *trial_.limits.is_interrupted);
  }

  void start_round(const std::string& text) override {
    if (failure_.kind != Kind::Difference) return;
    for (const uint64_t steps : {2'000, 20'000, 0}) {
      trial_.quick_steps = steps;
      if (!steps || still_fails(text)) return;
    }
  }

  void start_edit(std::string_view name) override { activity_ = name; }

  void note_improvement(const Program& program, const std::string& text) override {
    if (!is_saving_) return;
    size_ = count_instructions(program);
    test_ = test_header(request_, trial_.options, latest_) + with_directives(text);
    if (request_.output_path == "-") return;
    if (const std::error_code error = write_file(request_.output_path, test_))
      fail(fmt::format("cannot write '{}': {}", request_.output_path, error.message()));
  }

  // ---- Progress ----

  void show_progress() {
    constexpr std::chrono::milliseconds interval(100);
    if (!request_.shows_progress || !size_ || Clock::now() < next_progress_) return;
    next_progress_ = Clock::now() + interval;
    Console::show(fmt::format("\r\33[K{} after {}: {}", counted(size_, "instruction"), counted(tries_, "try", "tries"),
                              activity_));
  }

  void clear_progress() const {
    if (request_.shows_progress) Console::show("\r\33[K");
  }

  const Request& request_;
  Console& console_;
  Trial trial_;
  /// The lines for an execution, which follow each candidate. Only a script can depend on them. A dropped one is empty.
  std::vector<std::string> directives_;
  /// Of the input, and of the last candidate that failed in the same way.
  Failure failure_;
  Failure latest_;

  /// The best test so far, and its number of instructions.
  std::string test_;
  size_t size_ = 0;
  bool is_saving_ = true;
  size_t tries_ = 0;
  std::string_view activity_;
  Clock::time_point next_progress_;
};

/// A folder for the file that a script is given.
class TemporaryFolder {
public:
  TemporaryFolder() {
    std::error_code ignored;
    path_ = (std::filesystem::temp_directory_path(ignored) / "aco-reduce-XXXXXX").string();
    if (!mkdtemp(path_.data())) path_.clear();
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
  }

  /// Empty if it could not be made.
  const std::string& path() const { return path_; }

private:
  std::string path_;
};

const Shader* choose_shader(const Inventory& inventory, const ShaderFilter& filter, Console& console) {
  const auto is_wanted = [&](const Shader& shader) { return filter.accepts(shader); };
  const auto count = std::ranges::count_if(inventory.shaders, is_wanted);
  if (count == 1) return &*std::ranges::find_if(inventory.shaders, is_wanted);
  if (inventory.shaders.empty())
    console.fail(ExitStatus::BadInput, "the input has no shader");
  else if (count == 0)
    console.fail(ExitStatus::BadInput,
                 "--shader matches no shader; the input has {}, which aco-run --list-shaders shows",
                 inventory.shaders.size());
  else
    console.fail(ExitStatus::BadUsage,
                 "there are {} shaders; --shader picks one of those that aco-run --list-shaders shows", count);
  return nullptr;
}

/// The program at the start of the run. It may break the IR's rules, as long as its structure is sound.
Result load_input(const ShaderText& shader, Options options, Point& start) {
  Diagnostics reported_below;
  const Pipeline pipeline = options.passes.pipeline();
  std::optional<Entry> entry = find_entry(shader, options.passes.start, options.chip, reported_below);
  const bool has_entered = entry && enter_pipeline(*entry, pipeline, reported_below);
  start = options.passes.start.value_or(has_entered ? entry->point : Point::last(pipeline));
  options.passes.only.clear();
  options.passes.stop = start;
  options.verify_each = false;
  options.tolerates_invalid_input = true;
  Compiler compiler;
  Result result = compiler.compile(shader, options);
  if (!result.program) return result;
  Diagnostics structure;
  PassContext context{structure, compiler.scratch()};
  verify_structure(*result.program, context);
  if (structure.has_errors()) result.diagnostics = std::move(structure);
  return result;
}

void reduce_shader(Request request, Result input, Point start, Console& console) {
  PassSelection& passes = request.trial.options.passes;
  passes.start = start;
  if (const std::optional<std::string> problem = passes.contradiction())
    return console.fail(ExitStatus::BadUsage, "{}", *problem);
  const PassList plan = passes.passes_from(start);
  std::erase_if(passes.added, [&](const Pass* pass) { return !std::ranges::count(plan, pass); });
  std::erase_if(passes.disabled, [](const Pass* pass) { return pass->follows; });

  std::optional<TemporaryFolder> folder;
  if (!request.trial.script.empty()) {
    if (folder.emplace().path().empty())
      return console.fail(ExitStatus::BadInput, "cannot make a temporary folder: {}", std::strerror(errno));
    request.trial.script_file = folder->path() + "/candidate.aco";
  }
  const std::string directives = input.scenario.directives_for(*input.program);
  Reduction(request, directives, console).run(std::move(*input.program), plan);
}

}  // namespace

void run_reduction(const Request& request, Source source, Console& console) {
  if (std::error_code ignored; std::filesystem::equivalent(request.file, request.output_path, ignored))
    return console.fail(ExitStatus::BadUsage, "the result would replace the input; name another file with -o");
  const Inventory inventory({&source, 1}, false, request.trial.options.source);
  Reporter reporter(inventory.parts, false, console);
  const Shader* shader = console.has_failed() ? nullptr : choose_shader(inventory, request.filter, console);
  if (!shader) return;

  Point start = Point::first();
  Result input = load_input(shader->text, request.trial.options, start);
  if (input.lacks_gpu)
    return console.fail(ExitStatus::BadUsage, "no GPU for '{}': give --gfx, as in --gfx=gfx10.3, or a '.gfx' line",
                        source.name);
  reporter.report(*shader, input.diagnostics);
  if (input.program && !console.has_failed()) reduce_shader(request, std::move(input), start, console);
}

}  // namespace aco::reduce
