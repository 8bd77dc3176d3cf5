// One line of LLVM's assembly syntax, and the functions that fill it for each family of formats.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/ir/instruction.h"

namespace aco {

/// "0x1f", with at least `digits` digits.
void append_hex(std::string& text, uint32_t number, unsigned digits = 1);

/// Whether LLVM would read this word as a register, and not as a label.
bool is_register_name(std::string_view word);

class AsmLine {
public:
  AsmLine(std::string& text, const Target& target) : text_(text), target_(target) {}

  const Target& target() const { return target_; }
  Level level() const { return target_.level(); }

  /// Starts an instruction, or the second half of a VOPD pair.
  void mnemonic(Opcode opcode, std::string_view suffix = "");

  // ---- Operands ----

  /// Starts an operand, which the functions below then write.
  AsmLine& next();
  AsmLine& text(std::string_view piece);
  AsmLine& number(int64_t number);
  AsmLine& hex(uint32_t number);
  AsmLine& registers(PhysReg first, unsigned dwords);
  /// As many registers as `type` takes, or for `ValueType::Any` as the value does.
  AsmLine& value(Operand operand, ValueType type = ValueType::Any);
  AsmLine& value(Definition result, ValueType type = ValueType::Any) { return value(Operand(result), type); }
  /// For a field that names only VGPRs.
  AsmLine& vgprs(Operand operand, unsigned dwords);
  AsmLine& value_or_off(Operand operand);

  // ---- Modifiers ----

  /// " glc"
  void flag(std::string_view name, bool is_set = true);
  /// " offset:16", or nothing for the value that LLVM assumes.
  void setting(std::string_view name, int64_t value, int64_t assumed = 0);
  /// " op_sel:[1,0,0]", from `count` numbers of `width` bits each.
  void list(std::string_view name, uint32_t bits, unsigned count, unsigned width = 1);

  /// Whether LLVM would take this literal for an inline constant, unless it is marked `lit()`.
  bool looks_inline(Operand operand, ValueType type) const;

  /// LLVM has no way to say what the machine does here, so the text can serve only as a comment on the words.
  void give_up() { is_assemblable_ = false; }
  bool is_assemblable() const { return is_assemblable_; }

private:
  void constant(Operand operand, ValueType type);

  std::string& text_;
  const Target& target_;
  bool has_operands_ = false;
  bool is_assemblable_ = true;
};

/// Which source an opcode's mandatory literal follows, though the IR always lists it last.
constexpr std::optional<size_t> literal_position(Opcode opcode) {
  switch (opcode) {
  case Opcode::s_fmamk_f32:
  case Opcode::v_dual_fmamk_f32:
  case Opcode::v_fmamk_f16:
  case Opcode::v_fmamk_f32:
  case Opcode::v_madmk_f16:
  case Opcode::v_madmk_f32: return 0;
  case Opcode::s_fmaak_f32:
  case Opcode::v_dual_fmaak_f32:
  case Opcode::v_fmaak_f16:
  case Opcode::v_fmaak_f32:
  case Opcode::v_madak_f16:
  case Opcode::v_madak_f32: return 1;
  default: return std::nullopt;
  }
}

/// A branch's target and an address's literal are left for the caller to append.
void print_salu(AsmLine& line, const Instruction& instruction);
void print_valu(AsmLine& line, const Instruction& instruction);
/// VINTRP and LDSDIR.
void print_attribute_access(AsmLine& line, const Instruction& instruction);
void print_export(AsmLine& line, const Instruction& instruction);
void print_memory_access(AsmLine& line, const Instruction& instruction);

}  // namespace aco
