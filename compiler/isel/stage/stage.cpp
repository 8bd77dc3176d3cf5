#include "compiler/isel/stage/stage.h"

#include "compiler/isel/body.h"

namespace aco::isel {

void select_stage(Selector& selector) {
  ArenaVector<Definition> results(selector.scratch());
  const std::vector<nir::Argument>& arguments = selector.module().arguments;
  for (size_t i = 0; i < arguments.size(); ++i) {
    selector.arguments()[i] = Operand::undefined(arguments[i].reg_class);
    if (!arguments[i].reg) continue;
    results.push_back(selector.temp(arguments[i].reg_class, arguments[i].reg));
    selector.arguments()[i] = Operand(results.back().temp(), arguments[i].reg_class);
  }
  selector.emit_list(Opcode::p_startpgm, results, {});
  for (const nir::Shader& shader : selector.module().shaders) {
    selector.start_shader(shader);
    select_body(selector);
  }
  selector.finish();
}

}  // namespace aco::isel
