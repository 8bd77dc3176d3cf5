// The layer of NIR's verifier that looks across a shader's functions.
#pragma once

#include <map>
#include <unordered_map>

#include "compiler/verify/nir_layers.h"

namespace aco::nir {

/// Calls fit their functions. The handle of a variable or a register goes only to its accesses, or for a variable
/// through calls, so that after inlining each access names its own.
class HandleChecker {
public:
  explicit HandleChecker(const Shader& shader) : shader_(shader) {}

  /// Takes the functions in turn, and then the shader.
  void check(Faults& faults);

private:
  enum class Use : uint8_t { None, Value, Handle };
  struct Parameter {
    const Instruction* load = nullptr;
    Use use = Use::None;
  };

  void check_variable(Faults& faults, const Instruction& handle);
  void check_parameter(Faults& faults, const Instruction& load);
  void check_call(Faults& faults, const Instruction& call);
  void check_use(Faults& faults, const Instruction& reader, const Instruction& source, Use use);
  static void check_register(Faults& faults, const Instruction& access, const Instruction& handle);

  const Shader& shader_;
  /// For each body so far, by position.
  std::vector<std::map<uint32_t, Parameter>> parameters_;
  std::unordered_map<uint32_t, uint32_t> variable_bytes_;
};

}  // namespace aco::nir
