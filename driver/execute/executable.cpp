#include "driver/execute/executable.h"

#include <algorithm>

#include "compiler/nir/mali/mali.h"
#include "compiler/pipeline/runner.h"
#include "compiler/pipeline/selection.h"

namespace aco {

bool lacks_set_up(const Program& program) {
  const nir::Module* module = nir::module_of(program);
  return module && !std::ranges::all_of(module->shaders, &nir::Shader::has_divergence);
}

Point natural_start(const Program& program) {
  const nir::Module* module = nir::module_of(program);
  return module && std::ranges::any_of(module->shaders, &nir::Shader::is_portable) ? Point::first()
                                                                                   : Point::before_set_up();
}

bool make_executable(Program& program, Diagnostics& diagnostics) {
  if (program.form != Form::Input) return true;
  const Pass* last_pass = lacks_set_up(program) ? nullptr : find_pass(program.last_pass);
  Point start = last_pass ? Point::after(*last_pass) : natural_start(program);
  if (nir::mali::is_in_pipeline(program)) {
    std::ranges::for_each(nir::shaders_of(program), nir::mali::return_to_portable);
    start = Point::first();
  }
  const PassList passes = PassSelection{.skips_optional = true}.between(start, Point::after_isel());
  Arena scratch;
  PassContext context{diagnostics, scratch};
  const unsigned known_errors = diagnostics.error_count();
  if (run_passes(program, passes, context)) verify_structure(program, context);
  return diagnostics.error_count() == known_errors;
}

}  // namespace aco
