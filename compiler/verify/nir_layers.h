// The layers of NIR's verifier. Each may assume that those before it passed.
#pragma once

#include <string>

#include "compiler/nir/module.h"
#include "compiler/support/diagnostics.h"

namespace aco::nir {

/// Words the messages about one shader. A check returns whether it passed, so each `fail` returns false.
class Faults {
public:
  Faults(const Shader& shader, Diagnostics& diagnostics)
      : shader_(shader), diagnostics_(diagnostics), earlier_errors_(diagnostics.error_count()) {}

  const Shader& shader() const { return shader_; }
  bool has_any() const { return diagnostics_.error_count() != earlier_errors_; }

  /// The caret goes to the operation.
  template <typename... Args>
  bool fail(const Instruction& instruction, fmt::format_string<Args...> text, const Args&... args) {
    return report(instruction, std::string(keyword_of(instruction)), text, fmt::make_format_args(args...));
  }
  /// The caret goes to a value that it reads or defines.
  template <typename... Args>
  bool fail(const Instruction& instruction, const Instruction& value, fmt::format_string<Args...> text,
            const Args&... args) {
    return report(instruction, label(value), text, fmt::make_format_args(args...));
  }
  /// Adds to the last error where a value is defined.
  void note_definition(const Instruction& value);

  /// "%7", "%sum"
  std::string label(const Instruction& value) const;
  /// "iadd", "if", "break"
  static std::string_view keyword_of(const Instruction& instruction);

private:
  static constexpr unsigned error_limit = 100;

  bool report(const Instruction& instruction, std::string anchor, fmt::string_view text, fmt::format_args args);

  const Shader& shader_;
  Diagnostics& diagnostics_;
  unsigned earlier_errors_;
};

/// Markers nest, jumps end their arms, phis open their blocks, and every source is a value of the body.
void check_layout(Faults& faults, Arena& scratch);
/// The numbers and sizes of an instruction's sources and result.
bool check_signature(Faults& faults, const Instruction& instruction);
/// The values of its indices.
bool check_indices(Faults& faults, const Instruction& instruction, std::span<const Argument> arguments);
/// Phis match their blocks' predecessors, and definitions dominate their uses.
void check_flow(Faults& faults, Arena& scratch);
/// Its mark does not claim that a value is uniform against what its sources and its row show.
bool check_mark(Faults& faults, const Instruction& instruction);

}  // namespace aco::nir
