#pragma once

#include <vector>

#include "compiler/nir/module.h"

namespace aco::reduce {

/// The shaders and their functions, in the order of the text. They are as constant as the program.
template <typename AnyProgram>
auto bodies_of(AnyProgram& program) {
  auto& shaders = nir::module_of(program)->shaders;
  std::vector<decltype(shaders.data())> bodies;
  for (auto& shader : shaders) {
    for (auto& function : shader.functions)
      bodies.push_back(&function);
    bodies.push_back(&shader);
  }
  return bodies;
}

}  // namespace aco::reduce
