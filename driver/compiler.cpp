#include "driver/compiler.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "compiler/nir/mali/mali.h"
#include "compiler/part/description.h"
#include "compiler/pipeline/statistics.h"
#include "compiler/verify/flow_limits.h"
#include "compiler/verify/verify.h"
#include "driver/entry.h"
#include "driver/execute/executable.h"
#include "driver/front/module.h"
#include "driver/load.h"

namespace aco {
namespace {

constexpr unsigned default_wave_size = 64;
/// The passes that both pipelines have ask about a GPU, and the emulator needs one.
constexpr Level stand_in_for_mali = Level::Gfx10_3;

unsigned choose_wave_size(const Header& header, const Options& options) {
  return options.wave_size.value_or(header.wave_size.value_or(default_wave_size));
}

/// A part runs in its main shader's wave, so it has that shader's stage and modes unless it says otherwise.
void adapt_part(ShaderInfo& part, const ShaderInfo& main, const Header& header) {
  // A ray-tracing shader is called from a compute shader.
  if (!header.has_stage && !main.software_stages.has(SoftwareStage::RayTracing)) {
    part.software_stages = main.software_stages;
    part.hardware_stage = main.hardware_stage;
  }
  if (!header.has_float_mode) part.float_mode = main.float_mode;
  if (!part.workgroup_size()) std::ranges::copy(main.workgroup, part.workgroup);
  part.wgp_mode |= main.wgp_mode;
}

/// The steps of compiling one shader. Each reports its own errors.
class Compilation {
public:
  Compilation(const ShaderText& shader, const Options& options, Arena& scratch, Result& result)
      : shader_(shader),
        options_(options),
        result_(result),
        context_{result.diagnostics, scratch},
        verifier_(options.hardware_checks) {}

  std::optional<Program> run(std::span<PassObserver* const> observers) {
    std::optional<Entry> entry = find_entry(shader_, options_.passes.start, options_.chip, diagnostics());
    if (!entry) {
      const bool may_name_gpu =
          shader_.find(DumpKind::Bare) || shader_.find(DumpKind::Elf) || shader_.find(DumpKind::Spirv);
      if (!options_.chip && !may_name_gpu && !is_for_mali()) report_missing_gpu();
      return std::nullopt;
    }
    if (!enter_pipeline(*entry, options_.passes.pipeline(), diagnostics())) return std::nullopt;
    const std::optional<Target> target = choose_target(*entry);
    const Point start = options_.passes.start.value_or(entry->point);
    if (!target || !check_range(start, *entry)) return std::nullopt;

    std::optional<Program> program = load(*entry, *target);
    if (!program) note_other_version(shader_, *entry, diagnostics());
    result_.scenario = emulator::read_scenario(entry->header.scenario);
    if (!program || diagnostics().has_errors() || !result_.scenario.check_formats(*program, diagnostics()))
      return std::nullopt;
    // NIR without marks is set up before selection, wherever it claims to stand.
    const bool skips_set_up = entry->point >= Point::before_isel() && lacks_set_up(*program);
    const Point origin = skips_set_up ? natural_start(*program) : entry->point;
    plan(origin, start);
    program->last_pass = origin.last_pass();
    program->info.max_sgprs = options_.max_sgprs.value_or(program->info.max_sgprs);
    program->info.max_vgprs = options_.max_vgprs.value_or(program->info.max_vgprs);
    program->info.is_later_part |= options_.follows_part;
    if (options_.main_shader && part::description_of(*program))
      adapt_part(program->info, *options_.main_shader, entry->header);

    if (!verify_input(*program, *entry)) {
      note_other_version(shader_, *entry, diagnostics());
      return std::nullopt;
    }
    const bool has_passes = !lead_in_.empty() || !selected_.empty();
    if (has_passes && program->form <= Form::Allocated && !check_flow_limits(*program, context_)) return std::nullopt;
    if (options_.verify_each && entry->point >= Point::before_emit() && !verify_final_input(*program))
      return std::nullopt;
    if (!run_observed(*program, lead_in_, {})) return std::nullopt;
    if (options_.timed_runs) time_selected_passes(*program);
    context_.gate = options_.gate;
    context_.remarks = options_.remarks;
    if (!run_observed(*program, selected_, observers)) return std::nullopt;
    result_.demand_before_scheduling = demand_.demand();
    // A run that resumes from this program must not catch up on a disabled pass.
    if (!options_.pass_limit && program->form == options_.passes.stop.form())
      program->last_pass = options_.passes.stop.last_pass();
    return program;
  }

private:
  Diagnostics& diagnostics() { return result_.diagnostics; }
  bool is_for_mali() const { return options_.passes.pipeline() == Pipeline::Mali; }

  std::optional<Program> load(const Entry& entry, Target target) {
    std::optional<Program> program =
        entry.dump->kind == DumpKind::Spirv
            ? load_module(*entry.dump, options_.source, target, diagnostics())
            : load_program(shader_, *entry.dump, target, entry.point.form(), diagnostics());
    if (program) apply_pipeline_state(*program, options_.source);
    if (program && is_for_mali())
      for (nir::Shader& shader : nir::shaders_of(*program))
        shader.set_field(nir::mali::pipeline_field.key, nir::mali::pipeline_field.value);
    return program;
  }

  void report_missing_gpu() {
    diagnostics().error({}, "neither the options nor the input name a GPU");
    result_.lacks_gpu = true;
  }

  std::optional<Target> choose_target(const Entry& entry) {
    const Chip* chip = options_.chip ? options_.chip : entry.header.chip;
    if (!chip && is_for_mali()) chip = &chip_of(stand_in_for_mali);
    if (!chip) {
      report_missing_gpu();
      return std::nullopt;
    }
    const unsigned wave_size = choose_wave_size(entry.header, options_);
    if (wave_size != 64 && (wave_size != 32 || !chip->has(Feature::Wave32))) {
      diagnostics().error(entry.location(), "the shader is wave{}, which {} does not have", wave_size,
                          short_name_of(*chip));
      return std::nullopt;
    }
    return Target(*chip, wave_size);
  }

  bool check_range(Point start, const Entry& entry) {
    PassSelection selection = options_.passes;
    selection.start = start;
    const std::optional<std::string> problem = selection.contradiction();
    if (problem) diagnostics().error(entry.location(), "{}", *problem);
    return !problem;
  }

  void plan(Point origin, Point start) {
    lead_in_ = options_.passes.between(origin, start);
    selected_ = options_.passes.passes_from(start);
    if (const std::optional<size_t> limit = options_.pass_limit) {
      lead_in_.resize(std::min(lead_in_.size(), *limit));
      selected_.resize(std::min(selected_.size(), *limit - lead_in_.size()));
    }
  }

  bool verify_input(Program& program, const Entry& entry) {
    Diagnostics findings;
    PassContext context{findings, context_.scratch};
    verify_program(program, context, Author::Other);
    context.scratch.reset();
    if (findings.messages().empty()) return !diagnostics().has_errors();
    verifier_.tolerate_foreign_instructions();

    // Bare IR that lacks registers is no faulty dump: the start is wrong for it.
    const bool has_wrong_form =
        entry.dump->kind == DumpKind::Bare && program.has_registers() && !results_have_registers(entry.dump->excerpt);
    const bool tolerates = options_.tolerates_invalid_input && !options_.verify_each && !has_wrong_form &&
                           lead_in_.empty() && selected_.empty();
    for (Diagnostic finding : findings.messages()) {
      if (tolerates && finding.severity == Severity::Error) finding.severity = Severity::Warning;
      diagnostics().add(std::move(finding));
    }
    return !diagnostics().has_errors();
  }

  /// No pass is left that would add a wait or a cure.
  bool verify_final_input(const Program& program) {
    if (options_.hardware_checks.waits) verify_waits(program, Author::Other, diagnostics());
    if (options_.hardware_checks.hazards) verify_hazards(program, Author::Other, diagnostics());
    return !diagnostics().has_errors();
  }

  bool run_observed(Program& program, const PassList& passes, std::span<PassObserver* const> observers) {
    std::vector<PassObserver*> all(observers.begin(), observers.end());
    if (options_.verify_each) all.insert(all.begin(), &verifier_);
    if (options_.measures_demand) all.insert(all.begin(), &demand_);
    if (options_.watcher) all.push_back(options_.watcher);
    return run_passes(program, passes, context_, all);
  }

  void time_selected_passes(const Program& program) {
    using Clock = std::chrono::steady_clock;
    std::chrono::nanoseconds best = std::chrono::nanoseconds::max();
    for (unsigned run = 0; run < options_.timed_runs; ++run) {
      Program copy = program.clone();
      Diagnostics repeated;  // The run that follows reports them.
      PassContext context{repeated, context_.scratch};
      const Clock::time_point start = Clock::now();
      if (!run_passes(copy, selected_, context)) return;
      best = std::min<std::chrono::nanoseconds>(best, Clock::now() - start);
    }
    result_.best_nanoseconds = best.count();
  }

  const ShaderText& shader_;
  const Options& options_;
  Result& result_;
  PassContext context_;
  VerifyingObserver verifier_;
  DemandObserver demand_;
  /// The passes from the dump to the start, and from there on.
  PassList lead_in_;
  PassList selected_;
};

}  // namespace

Result Compiler::compile(const ShaderText& shader, const Options& options, std::span<PassObserver* const> observers) {
  Result result;
  result.program = Compilation(shader, options, scratch_, result).run(observers);
  return result;
}

unsigned wave_size_of(const ShaderText& shader, const Options& options) {
  Diagnostics left_to_compile;
  const std::optional<Entry> entry = find_entry(shader, options.passes.start, options.chip, left_to_compile);
  return choose_wave_size(entry ? entry->header : Header(), options);
}

}  // namespace aco
