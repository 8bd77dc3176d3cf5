#include "compiler/pipeline/runner.h"

#include <algorithm>
#include <utility>

namespace aco {

void VerifyingObserver::before(const Pass& pass, const Program& program) {
  if (std::exchange(has_started_, true) || program.form != Form::Hardware) return;
  const auto holds = [&](std::string_view maker, auto verify) {
    if (Point::before(pass) < Point::after(*find_pass(maker))) return false;
    Diagnostics findings;
    verify(program, Author::ThisCompiler, findings);
    return findings.messages().empty();
  };
  due_.waits = wanted_.waits && holds("waitcnt", verify_waits);
  due_.hazards = wanted_.hazards && holds("nops", verify_hazards);
}

void VerifyingObserver::after(const Pass& pass, Program& program, PassContext& context) {
  const unsigned known_errors = context.diagnostics.error_count();
  due_.waits |= wanted_.waits && pass.name == "waitcnt";
  due_.hazards |= wanted_.hazards && pass.name == "nops";

  verify_program(program, context, author_);
  if (context.diagnostics.error_count() == known_errors) {
    if (due_.waits) verify_waits(program, Author::ThisCompiler, context.diagnostics);
    if (due_.hazards) verify_hazards(program, Author::ThisCompiler, context.diagnostics);
  }
  if (context.diagnostics.error_count() != known_errors)
    context.diagnostics.note({}, "the program was valid until '{0}' ran; --print-after={0} shows its result",
                             pass.name);
}

bool run_passes(Program& program, std::span<const Pass* const> passes, PassContext& context,
                std::span<PassObserver* const> observers) {
  const unsigned known_errors = context.diagnostics.error_count();
  const auto failed = [&] { return context.diagnostics.error_count() != known_errors; };

  // Selection may write a shader part as machine code at once. The passes for the forms in between then have no work.
  bool is_ahead = false;
  for (const Pass* pass : passes) {
    if (is_ahead && pass->needs < program.form) continue;
    if (std::optional<std::string> obstacle = why_cannot_run(*pass, program.form)) {
      context.diagnostics.error({}, "{}", *obstacle);
      return false;
    }
    for (PassObserver* observer : observers)
      observer->before(*pass, program);

    if (pass->applies_to(program.target.chip())) pass->run(program, context);
    context.scratch.reset();
    if (failed()) return false;
    is_ahead = program.form > pass->leaves;
    if (!is_ahead) program.form = pass->leaves;
    const Pass* last = is_ahead ? &*std::ranges::find(all_passes(), program.form, &Pass::leaves) : pass;
    program.last_pass = (last->follows ? last->follows : last)->name;

    for (size_t i = observers.size(); i-- > 0;) {
      observers[i]->after(*pass, program, context);
      context.scratch.reset();
    }
    if (failed()) return false;
  }
  return true;
}

}  // namespace aco
