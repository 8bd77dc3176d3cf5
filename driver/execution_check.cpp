#include "driver/execution_check.h"

#include "compiler/verify/verify.h"
#include "driver/verdict_text.h"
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

}  // namespace

void ExecutingObserver::before(const Pass& /*pass*/, const Program& program) {
  if (versions_.empty()) versions_.push_back({{}, program.clone()});
}

void ExecutingObserver::after(const Pass& pass, Program& program, PassContext& context) {
  Diagnostics& diagnostics = context.diagnostics;
  if (diagnostics.has_errors()) return;
  verify_structure(program, context);
  if (diagnostics.has_errors())
    diagnostics.note({}, "'{}' left a program that cannot be executed", pass.name);
  else if (!emulator::have_same_code(versions_.back().program, program))
    versions_.push_back({pass.name, program.clone()});
}

Verdict ExecutingObserver::judge(Diagnostics& diagnostics) {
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
