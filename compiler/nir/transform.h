// What a lowering or an optimisation of one shader works with.
#pragma once

#include "compiler/nir/module.h"
#include "compiler/support/pass_context.h"

namespace aco::nir {

/// Every change is announced under the name of its rule, which is what remarks and bisection show.
class Transform {
public:
  Transform(Program& program, Shader& shader, PassContext& context)
      : program(program), shader(shader), context(context) {}

  Program& program;
  Shader& shader;
  PassContext& context;

  const Target& target() const { return program.target; }
  Arena& scratch() const { return context.scratch; }

  /// Before a change that the pass can do without. It must be made exactly if the answer is yes.
  bool may_apply(std::string_view rule, const Instruction& place) {
    if (!context.allow_rewrite(rule, place.location())) return false;
    apply(rule, place);
    return true;
  }
  /// Before a change that must be made.
  void apply(std::string_view rule, const Instruction& place) {
    ++changes_;
    shader.has_divergence = false;
    context.remark(place.location(), "applied {}", rule);
  }
  size_t changes() const { return changes_; }

  template <typename... Args>
  void error(const Instruction& place, fmt::format_string<Args...> text, const Args&... args) const {
    context.diagnostics.error(place.location(), text, args...);
  }

private:
  size_t changes_ = 0;
};

using ShaderPass = void (*)(Transform&);

/// Makes a row of the pass table.
template <ShaderPass pass>
void on_shaders(Program& program, PassContext& context) {
  for (Shader& shader : shaders_of(program)) {
    Transform transform(program, shader, context);
    pass(transform);
  }
}

}  // namespace aco::nir
