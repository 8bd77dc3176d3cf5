#include "emulator/compare.h"

#include <algorithm>
#include <utility>

#include "emulator/export_rules.h"
#include "emulator/float_flow.h"
#include "emulator/probe.h"
#include "emulator/search.h"
#include "emulator/seeded_inputs.h"

namespace aco::emulator {
namespace {

bool has_barrier(const Program& program) {
  return any_instruction(program, [&](const Instruction& instruction) {
    if (program.form == Form::Hardware)
      return instruction.is(Opcode::s_barrier) || instruction.is(Opcode::s_barrier_wait);
    return instruction.is(Opcode::p_barrier) && instruction.barrier().exec_scope >= Scope::Workgroup;
  });
}

bool has_export(const Program& program) {
  return any_instruction(program, [](const Instruction& instruction) {
    return instruction.format() == Format::Export || instruction.is(Opcode::p_dual_src_export_gfx11);
  });
}

bool has_outputs(const Program& program) {
  return any_instruction(program, [&](const Instruction& instruction) {
    const bool writes = instruction.has(Trait::Store) || instruction.has(Trait::Atomic);
    if (instruction.format() == Format::Ds)
      return writes &&
             (instruction.memory().has(MemoryFlag::Gds) || program.info.hardware_stage == HardwareStage::Local);
    if (instruction.format() == Format::Export) return instruction.exported().enabled != 0;
    if (instruction.is(Opcode::p_unit_test)) return !instruction.operands().empty();
    const bool is_private = instruction.sync().storage.has_any({Storage::Scratch, Storage::VgprSpill}) ||
                            instruction.format() == Format::Scratch;
    return instruction.is_vmem() && !is_private && writes;
  });
}

/// No log gives the size of a graphics workgroup. Only machine code with a barrier shows that it exceeds one wave.
unsigned invocations_for(const Program& first, const Program& second) {
  if (const unsigned size = std::max(first.info.workgroup_size(), second.info.workgroup_size())) return size;
  const auto shows_waves = [](const Program& program) {
    return program.form == Form::Hardware && has_barrier(program);
  };
  const bool has_waves = has_barrier(first) && has_barrier(second) && (shows_waves(first) || shows_waves(second));
  return first.target.wave_size() * (has_waves ? 2 : 1);
}

/// Compilers may change the sign of a zero or of a NaN.
bool differ_only_in_idle_signs(uint32_t a, uint32_t b, FloatKinds kinds) {
  const auto agree = [](uint32_t x, uint32_t y, uint32_t sign, uint32_t nan) {
    return x == y || ((x ^ y) == sign && ((x & ~sign) == 0 || (x & ~sign) == nan));
  };
  const auto halves_agree = [&](unsigned shift) {
    return agree(a >> shift & 0xffff, b >> shift & 0xffff, 0x8000, 0x7e00);
  };
  return (kinds.has_wide && (agree(a, b, 0x80000000, 0x7fc00000) || agree(a, b, 0x80000000, 0x7ff80000))) ||
         (kinds.has_halves && halves_agree(0) && halves_agree(16));
}

/// Judges two outputs to one place. Only if they differ in idle signs does it matter whether they are floats, and only
/// then does it run the programs again to find out.
class OutputJudge {
public:
  OutputJudge(const Program& first, const Program& second) : programs_{&first, &second} {}

  /// The inputs and the budget are those with which both programs have just finished.
  void start_seed(Inputs& inputs, uint64_t step_budget) {
    inputs_ = &inputs;
    step_budget_ = step_budget;
    followed_ = 0;
  }

  bool are_alike(const OutputKey& key, const Output& first, const Output& second) {
    const uint32_t defined = first.written & ~first.value.undefined;
    const bool may_write_more = key.kind == OutputKind::Handover;
    if (defined & ~second.written || (second.written & ~first.written && !may_write_more)) return false;
    const uint32_t a = first.value.bits & defined;
    const uint32_t b = second.value.bits & defined;
    if (a == b) return true;
    if (!differ_only_in_idle_signs(a, b, {true, true})) return false;
    for (;; ++followed_) {
      FloatKinds kinds = flows_[0].kinds_of(key, first);
      kinds |= flows_[1].kinds_of(key, second);
      if (differ_only_in_idle_signs(a, b, kinds)) return true;
      if (followed_ == 2) return false;
      flows_[followed_].start_run();
      run_program(*programs_[followed_], *inputs_, {.step_budget = step_budget_, .tracer = &flows_[followed_]});
    }
  }

private:
  const Program* programs_[2];
  FloatFlow flows_[2];
  Inputs* inputs_ = nullptr;
  uint64_t step_budget_ = 0;
  /// How many of the programs have run again on this seed.
  unsigned followed_ = 0;
};

std::optional<Difference> first_difference(const Outputs& first, const Outputs& second, uint64_t seed,
                                           bool first_exports, OutputJudge& judge) {
  std::optional<Difference> earliest;
  const auto order = [](const Difference& d) { return d.outputs[0] ? d.outputs[0]->sequence : d.outputs[1]->sequence; };
  const auto consider = [&](const Difference& difference) {
    if (!earliest || order(difference) < order(*earliest)) earliest = difference;
  };
  for (const auto& [key, output] : first.all()) {
    const auto* twin = second.all().find(key);
    // Machine code hands over no VGPR above those that it names, but an argument that it leaves alone is still there.
    const bool is_passed_on = second.hands_over_all_registers && output.value.origin == key.place + 1;
    const bool is_optional = !(output.written & ~output.value.undefined) ||
                             (key.kind == OutputKind::Handover && (first.hands_over_all_registers || is_passed_on));
    if (twin == second.all().end()) {
      if (!is_optional) consider({key, seed, {output, std::nullopt}});
    } else if (!judge.are_alike(key, output, twin->second)) {
      consider({key, seed, {output, twin->second}});
    }
  }
  if (earliest) return earliest;
  // Lowering gives a pixel shader with no export the null export that the hardware asks for.
  const auto may_be_extra = [&](OutputKind kind) {
    return kind == OutputKind::Handover || (kind == OutputKind::Alive && !first_exports);
  };
  for (const auto& [key, output] : second.all())
    if (!may_be_extra(key.kind) && !first.all().contains(key)) consider({key, seed, {std::nullopt, output}});
  return earliest;
}

Difference difference_from(const BrokenExportRule& rule, uint64_t seed) {
  const OutputKey key{OutputKind::ExportEnd, OutputKey::no_lane, rule.wave, static_cast<uint64_t>(rule.fault)};
  return {key, seed, {std::nullopt, Output{.line = rule.line}}};
}

Comparison cannot_tell(std::string reason, unsigned program = 0, const Instruction* where = nullptr) {
  return {.verdict = Verdict::CannotTell,
          .reason = std::move(reason),
          .program = program,
          .line = where ? where->line() : 0};
}

Comparison blame_first(Comparison doubt) {
  doubt.first_shows_nothing = true;
  return doubt;
}

Comparison explain_failure(const Run& run, unsigned program) {
  if (run.ending == Ending::Unsupported)
    return cannot_tell(fmt::format("the emulator lacks {}", run.last->name()), program, run.last);
  return cannot_tell(fmt::format("the program did not end within {} steps", run.steps - 1), program, run.last);
}

class Comparer {
public:
  Comparer(const Program& first, const Program& second, const CompareOptions& options)
      : first_(first),
        second_(second),
        options_(options),
        output_budget_(2 * std::max(options.step_budget, RunOptions().step_budget)),
        invocations_(invocations_for(first, second)),
        needs_outputs_(has_outputs(first)),
        first_exports_(has_export(first)),
        preserves_special_floats_(preserves_special_floats(first)),
        export_rules_(first, second),
        judge_(first, second),
        goals_(first) {}

  /// Seeds on which the first program shows nothing are replaced by further ones. A long program gets fewer.
  Comparison compare() {
    constexpr uint64_t max_seeds_per_wanted = 8;
    constexpr uint64_t max_budgets = 8;
    std::optional<Comparison> doubt;
    bool has_agreed = false;
    bool has_shown_something = false;
    for (uint64_t tried = 0; tried < options_.seeds * max_seeds_per_wanted; ++tried) {
      if (has_agreed ? tried >= options_.seeds || steps_ / options_.seeds > options_.step_budget / 8
                     : steps_ / max_budgets > options_.step_budget)
        break;
      Comparison outcome = compare_on(options_.first_seed + tried);
      if (outcome.verdict == Verdict::Different || is_final_) return outcome;
      has_agreed |= outcome.verdict == Verdict::Same;
      has_shown_something |= !outcome.first_shows_nothing;
      if (outcome.verdict == Verdict::CannotTell && (!doubt || !doubt->line)) doubt = std::move(outcome);
    }
    if (has_agreed || !doubt) return {Verdict::Same};
    doubt->first_shows_nothing = !has_shown_something;
    return *doubt;
  }

  Coverage coverage() const {
    Coverage coverage{.executed = executed_.size()};
    bool is_in_gap = false;
    for (const Block& block : first_.blocks) {
      for (const Instruction* instruction : block.instructions) {
        const bool is_missed = !executed_.contains(instruction);
        // The markers of logical blocks do nothing, and the parser may have made them up.
        if (instruction->is(Opcode::p_logical_start) || instruction->is(Opcode::p_logical_end)) {
          coverage.executed -= !is_missed;
          continue;
        }
        ++coverage.total;
        if (is_missed && !is_in_gap) coverage.missed_lines.push_back(instruction->line());
        is_in_gap = is_missed;
      }
    }
    return coverage;
  }

private:
  /// Wild and aimed values may be counts of loops. The first seed has no run to be measured against.
  uint64_t budget_for(uint64_t seed, const Recipe& recipe) const {
    constexpr uint64_t slack = 1000;
    if (seed == options_.first_seed) return options_.step_budget;
    const uint64_t wild_budget = 2 * longest_run_ + slack;
    if (SeededInputs::is_wild(seed)) return std::min(options_.step_budget, wild_budget);
    return recipe.aims.empty() ? options_.step_budget : std::min(options_.step_budget, 2 * wild_budget);
  }

  Recipe recipe_for(uint64_t seed, bool may_aim) const {
    const bool is_wild = SeededInputs::is_wild(seed);
    const bool aims_at_carries = SeededInputs::aims_at_carries(seed);
    Recipe recipe{.has_bounded_arguments = has_bounded_arguments_ && is_wild,
                  .has_special_floats = preserves_special_floats_ && is_wild && !aims_at_carries};
    if (may_aim && aims_at_carries) recipe.aims = goals_.carries();
    if (may_aim && SeededInputs::aims_at_comparisons(seed)) recipe.aims = goals_.open_comparisons();
    return recipe;
  }

  /// The first program runs again as long as that teaches something about the inputs that suit it.
  Comparison compare_on(uint64_t seed) {
    constexpr unsigned max_lessons = 3;
    bool may_aim = true;
    for (unsigned lesson = 0;; ++lesson) {
      SeededInputs inputs(first_, shapes_, seed, invocations_, recipe_for(seed, may_aim));
      const Recipe& recipe = inputs.recipe();
      const bool is_wild = SeededInputs::is_wild(seed);
      // The optimiser has run once there are registers.
      const bool checks_integers = !first_.has_registers() && (is_wild || !recipe.aims.empty());
      Probe probe(goals_, {.checks_integers = checks_integers,
                           .checks_floats = recipe.has_special_floats,
                           .notes_coverage = options_.measures_coverage});
      goals_.start_run();
      const Run run = run_program(
          first_, inputs, {.step_budget = budget_for(seed, recipe), .output_budget = output_budget_, .tracer = &probe});
      steps_ += run.steps;
      is_final_ = run.ending == Ending::Unsupported;
      if (is_final_) return explain_failure(run, 0);

      const bool has_new_goal = SeededInputs::aims_at_carries(seed)
                                    ? goals_.has_new_carry()
                                    : SeededInputs::aims_at_comparisons(seed) && goals_.has_new_comparison();
      const bool is_out_of_bounds = probe.has_broken_bound() || run.ending != Ending::Finished;
      const bool finds_bound = is_wild && !first_.has_registers() && is_out_of_bounds && !inputs.has_learnt() &&
                               !std::exchange(has_bounded_arguments_, true);
      if ((inputs.has_learnt() || (has_new_goal && may_aim) || finds_bound) && lesson < max_lessons) continue;
      if (run.ending != Ending::Finished) {
        if (recipe.aims.empty()) return blame_first(explain_failure(run, 0));
        goals_.give_up(recipe.aims);
        may_aim = false;
        continue;
      }
      goals_.finish_run();
      longest_run_ = std::max(longest_run_, run.steps);
      inputs.stop_learning();
      Comparison outcome = compare_with(run, inputs, seed);
      // Ordinary inputs can overflow too. That is rare, so only a difference is worth looking for it.
      if (outcome.verdict == Verdict::Different && !first_.has_registers() && !recipe.has_special_floats) {
        Probe careful(goals_, {.checks_integers = checks_integers, .checks_floats = true});
        goals_.start_run();
        const Run again = run_program(first_, inputs, {.step_budget = budget_for(seed, recipe), .tracer = &careful});
        if (again.ending == Ending::Finished && compare_with(again, inputs, seed).verdict == Verdict::Same)
          outcome = {Verdict::Same};
      }
      if (outcome.verdict != Verdict::CannotTell) executed_.insert(probe.executed().begin(), probe.executed().end());
      return outcome;
    }
  }

  Comparison compare_with(const Run& expected, Inputs& inputs, uint64_t seed) {
    // Lowering makes code longer, but never by this much.
    constexpr uint64_t growth = 16;
    const uint64_t step_budget = std::max(options_.step_budget, growth * expected.steps);
    const Run actual = run_program(second_, inputs, {.step_budget = step_budget});
    const Instruction* undefined_choice = expected.first_undefined_choice;
    if (actual.ending != Ending::Finished) {
      is_final_ = actual.ending == Ending::Unsupported || !undefined_choice;
      return explain_failure(actual, 1);
    }
    judge_.start_seed(inputs, step_budget);
    std::optional<Difference> difference =
        first_difference(expected.outputs, actual.outputs, seed, first_exports_, judge_);
    const std::optional<BrokenExportRule> broken =
        export_rules_.newly_broken(expected.outputs, actual.outputs, inputs.launch_size().waves_per_group);
    if (broken && !difference) difference = difference_from(*broken, seed);
    if (!difference)
      return needs_outputs_ && expected.outputs.all().empty() ? blame_first(cannot_tell("no run reached an output"))
                                                              : Comparison{Verdict::Same};
    if (undefined_choice)
      return cannot_tell("the outputs differ, but an undefined value decides what happens here", 0, undefined_choice);
    if (difference->key.kind == OutputKind::Handover && expected.outputs.hands_over_all_registers) {
      is_final_ = true;
      return cannot_tell(
          fmt::format("{} differs, but machine code does not say whether it is read", difference->key.describe()));
    }
    return {.verdict = Verdict::Different, .difference = difference};
  }

  const Program& first_;
  const Program& second_;
  const CompareOptions& options_;
  /// For each run of the first program.
  uint64_t output_budget_;
  unsigned invocations_;
  bool needs_outputs_;
  bool first_exports_;
  bool preserves_special_floats_;
  ExportRules export_rules_;
  OutputJudge judge_;
  Goals goals_;
  Shapes shapes_;
  /// Wild arguments have broken a bound that the program promises, or made it run on.
  bool has_bounded_arguments_ = false;
  std::unordered_set<const Instruction*> executed_;
  /// Of the first program, on all seeds so far.
  uint64_t steps_ = 0;
  uint64_t longest_run_ = 0;
  /// The last doubt holds whatever other seeds show.
  bool is_final_ = false;
};

}  // namespace

Comparison compare_programs(const Program& first, const Program& second, const CompareOptions& options) {
  Comparer comparer(first, second, options);
  Comparison comparison = comparer.compare();
  if (options.measures_coverage) comparison.coverage = comparer.coverage();
  return comparison;
}

}  // namespace aco::emulator
