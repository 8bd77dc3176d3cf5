#include "driver/execution_check.h"

#include <utility>

#include "compiler/verify/verify.h"
#include "driver/verdict_text.h"
#include "emulator/same_code.h"

namespace aco {

void ExecutingObserver::before(const Pass& pass, const Program& program) {
  previous_.reset();
  if (pass.applies_to(program.target.chip())) previous_ = program.clone();
}

void ExecutingObserver::after(const Pass& pass, Program& program, PassContext& context) {
  Diagnostics& diagnostics = context.diagnostics;
  if (!previous_ || diagnostics.has_errors()) return;
  verify_structure(program, context);
  if (diagnostics.has_errors()) {
    diagnostics.note({}, "'{}' left a program that cannot be executed", pass.name);
    return;
  }
  if (emulator::have_same_code(*previous_, program)) return;

  const emulator::Comparison comparison = emulator::compare_programs(*previous_, program);
  if (const std::optional<emulator::Difference>& difference = comparison.difference) {
    diagnostics.error({}, "'{}' changes {}", pass.name, describe_difference(*difference));
    diagnostics.add(describe_output(*difference, 0, "before it, the program"));
    diagnostics.add(describe_output(*difference, 1, "after it, the program"));
  } else if (comparison.verdict == emulator::Verdict::CannotTell && !std::exchange(has_doubt_, true)) {
    diagnostics.warning({comparison.line}, "cannot tell whether '{}' keeps the behaviour: {}", pass.name,
                        comparison.reason);
  }
}

}  // namespace aco
