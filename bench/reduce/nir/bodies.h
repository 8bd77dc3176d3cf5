#pragma once

#include <vector>

#include "compiler/nir/module.h"

namespace aco::reduce {

/// The shaders and their functions, in the order of the text; none for IR. They are as constant as the program.
template <typename AnyProgram>
auto bodies_of(AnyProgram& program) {
  auto* module = nir::module_of(program);
  std::vector<decltype(module->shaders.data())> bodies;
  if (!module) return bodies;
  for (auto& shader : module->shaders) {
    for (auto& function : shader.functions)
      bodies.push_back(&function);
    bodies.push_back(&shader);
  }
  return bodies;
}

}  // namespace aco::reduce
