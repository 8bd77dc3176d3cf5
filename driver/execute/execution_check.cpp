#include "driver/execute/execution_check.h"

#include <algorithm>
#include <utility>

#include "compiler/verify/verify.h"
#include "driver/execute/executable.h"
#include "driver/execute/verdict_text.h"
#include "emulator/same_code.h"

namespace aco {
namespace {

using emulator::Comparison;
using emulator::Verdict;

/// `culprit` is a singular: "'ra'".
void report(const Comparison& comparison, std::string_view culprit, Diagnostics& diagnostics) {
  if (const std::optional<emulator::Difference>& difference = comparison.difference) {
    diagnostics.error({}, "{} changes {}", culprit, describe_difference(*difference));
    diagnostics.add(describe_output(*difference, 0, "before it, the program"));
    diagnostics.add(describe_output(*difference, 1, "after it, the program"));
  } else if (comparison.verdict == Verdict::CannotTell) {
    diagnostics.warning({comparison.line}, "cannot tell whether {} keeps the behaviour: {}", culprit,
                        comparison.reason);
  }
}

Verdict gravest(Verdict a, Verdict b) { return a == Verdict::Different || b == Verdict::Same ? a : b; }

/// A log's "After Instruction Selection", if it is there, whole and sound.
std::optional<Program> load_selection(const ShaderText& log, const Target& target) {
  if (!log.find(DumpKind::AfterSelection)) return std::nullopt;
  Compiler compiler;
  Result result = compiler.compile(log, {.chip = &target.chip(),
                                         .wave_size = target.wave_size(),
                                         .passes = {.start = Point::after_isel(), .stop = Point::after_isel()},
                                         .tolerates_invalid_input = true});
  PassContext context{result.diagnostics, compiler.scratch()};
  if (result.program) verify_structure(*result.program, context);
  return result.diagnostics.has_errors() ? std::nullopt : std::move(result.program);
}

}  // namespace

void ExecutingObserver::before(const Pass& /*pass*/, const Program& program) {
  if (versions_.empty()) versions_.push_back({{}, program.clone()});
}

void ExecutingObserver::after(const Pass& pass, Program& program, PassContext& context) {
  Diagnostics& diagnostics = context.diagnostics;
  if (diagnostics.has_errors()) return;
  if (pass.changes_vertices && program.info.software_stages.has(SoftwareStage::Vertex)) versions_.clear();
  verify_structure(program, context);
  if (diagnostics.has_errors())
    diagnostics.note({}, "'{}' left a program that cannot be executed", pass.name);
  else if (pass.needs == Form::Input || !emulator::have_same_code(versions_.back().program, program))
    versions_.push_back({pass.name, program.clone()});
}

Verdict ExecutingObserver::judge(Diagnostics& diagnostics) {
  std::optional<Program> selected;
  if (const auto isel = std::ranges::find(versions_, "isel", &Version::pass); log_ && isel != versions_.end())
    selected = isel->program.clone();
  Verdict verdict = select_versions(diagnostics);
  verdict = gravest(verdict, judge_passes(diagnostics));
  return selected && verdict != Verdict::Different ? gravest(verdict, judge_against_log(*selected, diagnostics))
                                                   : verdict;
}

/// Makes every version executable, and drops those that then add nothing.
Verdict ExecutingObserver::select_versions(Diagnostics& diagnostics) {
  Verdict verdict = Verdict::Same;
  std::vector<Version> executable;
  for (Version& version : versions_) {
    if (Diagnostics obstacles; !make_executable(version.program, obstacles)) {
      // A run that has failed has met the same obstacle.
      if (diagnostics.has_errors() || std::exchange(verdict, Verdict::CannotTell) != Verdict::Same) continue;
      const Diagnostic& first = obstacles.messages().front();
      diagnostics.warning(first.location, "cannot tell whether the passes keep the NIR's behaviour: {}", first.message);
    } else if (executable.empty() || !emulator::have_same_code(executable.back().program, version.program)) {
      executable.push_back(std::move(version));
    }
  }
  versions_ = std::move(executable);
  return verdict;
}

Verdict ExecutingObserver::judge_against_log(const Program& selected, Diagnostics& diagnostics) const {
  const std::optional<Program> reference = load_selection(*log_, selected.target);
  if (!reference) return Verdict::Same;
  const Comparison comparison = emulator::compare_programs(*reference, selected);
  if (const std::optional<emulator::Difference>& difference = comparison.difference) {
    diagnostics.error({}, "'isel' and the log's own selection differ in {}", describe_difference(*difference));
    diagnostics.add(describe_output(*difference, 0, "the log's program"));
    diagnostics.add(describe_output(*difference, 1, "the program that 'isel' made"));
  } else if (comparison.verdict == Verdict::CannotTell) {
    diagnostics.warning({comparison.line}, "cannot tell whether 'isel' agrees with the log's own selection: {}",
                        comparison.reason);
  }
  return comparison.verdict;
}

Verdict ExecutingObserver::judge_passes(Diagnostics& diagnostics) {
  if (checks_each_pass_ || versions_.size() <= 2) return judge_each_pass(diagnostics);
  const Comparison whole = emulator::compare_programs(versions_.front().program, versions_.back().program);
  if (whole.verdict == Verdict::Same) return Verdict::Same;

  if (!whole.first_shows_nothing) {
    // Each comparison shapes its inputs to its first program, so the single passes may all miss a difference.
    const Verdict verdict = judge_each_pass(diagnostics);
    if (verdict == Verdict::Different || whole.verdict == Verdict::CannotTell) return verdict;
  }
  report(whole, fmt::format("the run from '{}' to '{}'", versions_[1].pass, versions_.back().pass), diagnostics);
  return whole.verdict;
}

Verdict ExecutingObserver::judge_each_pass(Diagnostics& diagnostics) {
  Verdict verdict = Verdict::Same;
  for (size_t i = 1; i < versions_.size() && verdict != Verdict::Different; ++i) {
    const Comparison comparison = emulator::compare_programs(versions_[i - 1].program, versions_[i].program);
    if (comparison.verdict == Verdict::Same || comparison.verdict == verdict) continue;
    report(comparison, fmt::format("'{}'", versions_[i].pass), diagnostics);
    verdict = comparison.verdict;
    if (verdict == Verdict::Different) culprit_ = versions_[i].pass;
  }
  return verdict;
}

}  // namespace aco
