// An ALU instruction as a value that can be changed freely, and then be asked whether the hardware has it.
#pragma once

#include <array>
#include <optional>

#include "compiler/ir/instruction.h"

namespace aco::opt {

/// An operand with its modifiers, which are those of `ValuFields`.
struct Source {
  Operand operand;
  bool neg = false;
  bool abs = false;
  bool opsel = false;
  bool opsel_hi = false;

  bool is_plain() const { return !neg && !abs && !opsel; }
  /// What reading `inner` through this source's neg and abs gives. Not for packed math.
  Source around(Source inner) const {
    inner.neg = abs ? neg : neg != inner.neg;
    inner.abs |= abs;
    return inner;
  }
};

struct Expression {
  Opcode opcode = Opcode::none;
  uint8_t count = 0;
  bool clamp = false;
  OutputModifier omod = OutputModifier::None;
  std::array<Source, 4> slots;

  Expression() = default;
  Expression(Opcode name, std::initializer_list<Source> sources);

  std::span<Source> sources() { return {slots.data(), count}; }
  std::span<const Source> sources() const { return {slots.data(), count}; }
  Source& operator[](size_t index) { return slots[index]; }
  const Source& operator[](size_t index) const { return slots[index]; }
  const OpcodeInfo& info() const { return info_of(opcode); }
  ValueType type_of(size_t index) const { return info().operands()[index].type; }
  bool has_output_modifier() const { return clamp || omod != OutputModifier::None; }
};

/// Nothing for an instruction that is more than an expression can say: SDWA, DPP, or not an ALU operation.
std::optional<Expression> expression_of(const Instruction& instruction);

/// The constant with which a source of that type reads `bits`, if there is one.
std::optional<Operand> constant_for(uint64_t bits, ValueType type, const Target& target);

/// Before gfx9 every integer addition has a carry.
inline Opcode spelling_on(const Chip& chip, Opcode opcode) {
  using enum Opcode;
  if ((opcode != v_add_u32 && opcode != v_sub_u32) || is_available(opcode, chip)) return opcode;
  return opcode == v_add_u32 ? v_add_co_u32 : v_sub_co_u32;
}

/// Brings the expression into its shortest form that the target can encode, by commuting and the like. If there is
/// none it returns false, and the expression still means the same.
bool make_encodable(Expression& expression, const Target& target);
/// Whether an encodable expression is in a 32-bit encoding, literal apart.
bool is_short(const Expression& expression);

/// Sets the opcode, operands and modifiers of an instruction that has as many operands.
void write_into(Instruction& instruction, const Expression& expression);

}  // namespace aco::opt
