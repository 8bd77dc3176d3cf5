// What an instruction's results and operands must be, and the one check that compares them with it.
#pragma once

#include <initializer_list>
#include <span>

#include "compiler/verify/reporter.h"

namespace aco::verify {

enum class Kind : uint8_t { Sgpr, Vgpr, LinearVgpr, Constant, Undefined };

inline Kind kind_of(Operand value) {
  if (!value.is_value()) return value.is_constant() ? Kind::Constant : Kind::Undefined;
  if (value.is_sgpr()) return Kind::Sgpr;
  return value.reg_class().is_linear_vgpr() ? Kind::LinearVgpr : Kind::Vgpr;
}

/// What one operand or result must be.
struct Expected {
  Flags<Kind> kinds;
  uint8_t dwords = 0;  ///< Of a value in registers; 0 for any size.
  PhysReg reg;         ///< Where a value must be, if anywhere.
  bool may_be_absent = false;

  constexpr Expected sized(unsigned count) const { return {kinds, static_cast<uint8_t>(count), reg, may_be_absent}; }
  constexpr Expected or_else(Kind kind) const { return {kinds | kind, dwords, reg, may_be_absent}; }
  constexpr Expected optional() const { return {kinds, dwords, reg, true}; }

  bool is_met_by(Operand value) const {
    return kinds.has(kind_of(value)) &&
           (!value.is_value() || ((!reg || value.reg() == reg) && (!dwords || value.dwords() == dwords)));
  }
};

namespace expect {
inline constexpr Expected sgpr{Kind::Sgpr};
inline constexpr Expected vgpr{{Kind::Vgpr, Kind::LinearVgpr}};
inline constexpr Expected linear_vgpr{Kind::LinearVgpr};
inline constexpr Expected constant{Kind::Constant};
inline constexpr Expected scalar = sgpr.or_else(Kind::Constant);
inline constexpr Expected value = vgpr.or_else(Kind::Sgpr);
inline constexpr Expected defined = value.or_else(Kind::Constant);
inline constexpr Expected anything = defined.or_else(Kind::Undefined);
constexpr Expected in(PhysReg reg, unsigned dwords = 1) { return {Kind::Sgpr, static_cast<uint8_t>(dwords), reg}; }
inline constexpr Expected scc = in(reg::scc);
inline constexpr Expected m0 = in(reg::m0);
}  // namespace expect

/// Checks the results and operands of one instruction. Indices count from 0, and messages from 1.
class SignatureChecker {
public:
  SignatureChecker(Reporter& reporter, const Instruction& instruction)
      : reporter_(reporter), instruction_(instruction) {}

  static constexpr size_t unlimited = Instruction::max_slots;

  bool result_count(size_t least, size_t most) const {
    return count("result", instruction_.definitions().size(), least, most);
  }
  bool operand_count(size_t least, size_t most) const {
    return count("operand", instruction_.operands().size(), least, most);
  }
  bool result(size_t index, Expected expected) const {
    return matches("result", index, Operand(instruction_.definition(index)), expected);
  }
  bool operand(size_t index, Expected expected) const {
    return matches("operand", index, instruction_.operand(index), expected);
  }

  /// The number and kind of all results, or of all operands.
  bool results(std::initializer_list<Expected> list) const;
  bool operands(std::initializer_list<Expected> list) const;
  bool each_operand(Expected expected, size_t first = 0) const;

private:
  bool count(std::string_view role, size_t found, size_t least, size_t most) const {
    return (least <= found && found <= most) || fail_count(role, found, least, most);
  }
  [[gnu::always_inline]] bool matches(std::string_view role, size_t index, Operand value, Expected expected) const {
    return expected.is_met_by(value) || judge_mismatch(role, index, value, expected);
  }
  [[gnu::cold]] bool fail_count(std::string_view role, size_t found, size_t least, size_t most) const;
  [[gnu::cold]] bool judge_mismatch(std::string_view role, size_t index, Operand value, Expected expected) const;

  Reporter& reporter_;
  const Instruction& instruction_;
};

/// The signature of a pseudo-instruction, for which the opcode table has none, and the forms that allow it.
bool check_pseudo_shape(Reporter& reporter, const Instruction& instruction);

}  // namespace aco::verify
