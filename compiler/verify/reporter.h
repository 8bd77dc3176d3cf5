#pragma once

#include <string>

#include "compiler/ir/names.h"
#include "compiler/ir/program.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/plural.h"
#include "compiler/verify/verify.h"

namespace aco::verify {

/// Words the verifier's messages. A check returns whether it passed, so each `fail` returns false.
class Reporter {
public:
  Reporter(const Program& program, Author author, Diagnostics& diagnostics)
      : program_(program), author_(author), diagnostics_(diagnostics), earlier_errors_(diagnostics.error_count()) {}

  const Program& program() const { return program_; }
  const Target& target() const { return program_.target; }
  /// "gfx10.3", "navi22"
  std::string_view gpu() const { return short_name_of(target().chip()); }

  bool has_failed() const { return diagnostics_.error_count() != earlier_errors_; }
  /// Whether further errors go unreported, so that looking for them is wasted.
  bool is_full() const { return diagnostics_.error_count() - earlier_errors_ > error_limit; }

  /// The caret goes to the opcode.
  template <typename... Args>
  [[gnu::cold]] bool fail(const Instruction& instruction, fmt::format_string<Args...> text, const Args&... args) {
    return report(instruction.location(), std::string(instruction.name()), text, fmt::make_format_args(args...));
  }
  /// The caret goes to an operand or a result.
  template <typename... Args>
  [[gnu::cold]] bool fail(const Instruction& instruction, Operand culprit, fmt::format_string<Args...> text,
                          const Args&... args) {
    return report(instruction.location(), anchor_of(instruction, culprit), text, fmt::make_format_args(args...));
  }
  template <typename... Args>
  [[gnu::cold]] bool fail(const Block& block, fmt::format_string<Args...> text, const Args&... args) {
    return report(location_of(block), spell(block), text, fmt::make_format_args(args...));
  }
  /// For a rule that other compilers do not keep: their code gets a warning, and passes.
  template <typename... Args>
  bool fail_if_ours(const Instruction& instruction, Operand culprit, fmt::format_string<Args...> text,
                    const Args&... args) {
    if (author_ == Author::ThisCompiler) return fail(instruction, culprit, text, args...);
    diagnostics_.warning(instruction.location(), text, args...).at(anchor_of(instruction, culprit));
    return true;
  }
  /// Explains the last error.
  template <typename... Args>
  [[gnu::cold]] void note(const Instruction& instruction, Operand subject, fmt::format_string<Args...> text,
                          const Args&... args) {
    if (!is_full()) diagnostics_.note(instruction.location(), text, args...).at(anchor_of(instruction, subject));
  }

  /// "%7", "v[2]", "0x1234", "undef"
  [[gnu::cold]] std::string name(Operand value) const;
  std::string name(BlockId block) const { return spell(program_.blocks[block]); }

private:
  static constexpr unsigned error_limit = 100;

  bool report(Location location, std::string anchor, fmt::string_view text, fmt::format_args args);
  std::string anchor_of(const Instruction& instruction, Operand value) const;
  static Location location_of(const Block& block);

  const Program& program_;
  Author author_;
  Diagnostics& diagnostics_;
  unsigned earlier_errors_;
};

}  // namespace aco::verify
