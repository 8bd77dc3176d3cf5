#pragma once

#include <cstdint>

#include "compiler/ir/constant.h"
#include "compiler/ir/register.h"
#include "compiler/support/flags.h"
#include "compiler/support/id.h"
#include "compiler/target/target.h"

namespace aco {

/// An SSA value. `%7` has index 7. `%0` in the text means no temporary, which is the default id.
using TempId = Id<struct TempTag>;

enum class OperandFlag : uint8_t {
  Kill,      ///< The value's last use.
  LateKill,  ///< Read after the results are written, so it cannot share their registers.
  Is16Bit,   ///< Known to fit 16 bits.
  Is24Bit,   ///< The last that `Operand` has room for.
};

enum class DefinitionFlag : uint8_t {
  Precise,
  PreserveSignedZero,
  PreserveInfinity,
  PreserveNan,
  NoUnsignedWrap,
  NoCse,
  Kill,  ///< Never used.
};

/// A result: a temporary, a register, or a temporary in a register.
class Definition {
public:
  constexpr Definition() = default;
  constexpr Definition(TempId temp, RegClass reg_class, PhysReg reg = {}) : temp_(temp), reg_(reg), class_(reg_class) {}
  constexpr Definition(PhysReg reg, RegClass reg_class) : reg_(reg), class_(reg_class) {}

  constexpr bool is_temp() const { return static_cast<bool>(temp_); }
  constexpr TempId temp() const { return temp_; }
  constexpr RegClass reg_class() const { return class_; }
  constexpr unsigned bytes() const { return class_.bytes(); }
  constexpr unsigned dwords() const { return class_.dwords(); }
  constexpr bool is_vgpr() const { return class_.is_vgpr(); }
  constexpr bool is_sgpr() const { return class_.is_sgpr(); }

  /// Before register allocation, a register is a constraint.
  constexpr bool has_reg() const { return static_cast<bool>(reg_); }
  constexpr PhysReg reg() const { return reg_; }
  constexpr RegRange range() const { return {reg_, bytes()}; }

  constexpr void set_temp(TempId temp) { temp_ = temp; }
  constexpr void set_reg(PhysReg reg) { reg_ = reg; }
  constexpr void set_reg_class(RegClass reg_class) { class_ = reg_class; }

  constexpr Flags<DefinitionFlag> flags() const { return flags_; }
  constexpr bool has(DefinitionFlag flag) const { return flags_.has(flag); }
  constexpr void set(Flags<DefinitionFlag> flags, bool value = true) { flags_.set(flags, value); }

private:
  TempId temp_;
  PhysReg reg_;
  RegClass class_;
  Flags<DefinitionFlag> flags_;
};

/// A source: a value (a temporary, a register or both), a constant, or undefined.
class Operand {
public:
  /// An undefined `s1`.
  constexpr Operand() = default;
  constexpr Operand(TempId temp, RegClass reg_class, PhysReg reg = {})
      : payload_(temp.index()),
        reg_(reg),
        class_(reg_class),
        state_(value_bit | (temp ? temp_bit : 0) | (reg ? reg_bit : 0)) {}
  constexpr Operand(PhysReg reg, RegClass reg_class) : Operand(TempId(), reg_class, reg) {}
  /// Reads what `definition` wrote.
  constexpr explicit Operand(Definition definition)
      : Operand(definition.temp(), definition.reg_class(), definition.reg()) {}

  static constexpr Operand undefined(RegClass reg_class) {
    Operand operand;
    operand.class_ = reg_class;
    return operand;
  }

  /// A literal even if an inline constant has this value. `bytes` is 1, 2, 4 or 8.
  static constexpr Operand literal(uint32_t bits, unsigned bytes = 4) { return {constant_code::literal, bits, bytes}; }
  static Operand inline_constant(unsigned code, unsigned bytes = 4) {
    return {code, static_cast<uint32_t>(inline_constant_bits(code, bytes)), bytes};
  }
  /// An inline constant if every generation has one for `bits`, else a literal, which holds only 32 bits.
  static Operand constant(uint64_t bits, unsigned bytes = 4) { return cheapest(bits, bytes, false); }
  /// Likewise, with the inline constants of `target`.
  static Operand constant(const Target& target, uint64_t bits, unsigned bytes = 4) {
    return cheapest(bits, bytes, target.has(Feature::InlineInverseTwoPi));
  }

  constexpr bool is_undefined() const { return !(state_ & (value_bit | constant_bit)); }
  constexpr bool is_value() const { return state_ & value_bit; }
  constexpr bool is_constant() const { return state_ & constant_bit; }
  constexpr bool is_temp() const { return state_ & temp_bit; }
  /// Only values are in registers, so these are false for constants and undefined operands.
  /// The register decides where there is one: machine code may read part of an SGPR, which has a sub-dword class.
  constexpr bool is_vgpr() const { return has_reg() ? reg_.is_vgpr() : is_value() && class_.is_vgpr(); }
  constexpr bool is_sgpr() const { return is_value() && !is_vgpr(); }

  constexpr TempId temp() const { return is_temp() ? TempId(payload_) : TempId(); }
  /// For a constant, only the size has a meaning.
  constexpr RegClass reg_class() const { return class_; }
  constexpr unsigned bytes() const { return class_.bytes(); }
  constexpr unsigned dwords() const { return class_.dwords(); }

  constexpr bool has_reg() const { return state_ & reg_bit; }
  /// The register of a value. That of a constant equals no real register.
  constexpr PhysReg reg() const { return reg_; }
  constexpr RegRange range() const { return {reg_, bytes()}; }

  constexpr bool is_literal() const { return is_constant() && code() == constant_code::literal; }
  /// A constant's operand code.
  constexpr unsigned code() const { return reg_.index(); }
  /// A constant's low 32 bits; for a literal, the word that follows the instruction.
  constexpr uint32_t bits() const { return payload_; }
  /// A constant at its full width. A literal is zero-extended, though an f64 source takes it as its high half.
  uint64_t bits64() const { return is_literal() || bytes() < 8 ? payload_ : inline_constant_bits(code(), 8); }
  constexpr bool is_constant(uint32_t value) const { return is_constant() && payload_ == value; }

  constexpr void set_temp(TempId temp) {
    payload_ = temp.index();
    set_bits(temp_bit, temp && is_value());
  }
  constexpr void set_reg(PhysReg reg) {
    reg_ = reg;
    set_bits(reg_bit, reg && is_value());
  }
  constexpr void set_reg_class(RegClass reg_class) { class_ = reg_class; }

  constexpr Flags<OperandFlag> flags() const { return Flags<OperandFlag>::from_bits(state_ & flag_bits); }
  constexpr bool has(OperandFlag flag) const { return flags().has(flag); }
  constexpr void set(Flags<OperandFlag> changed, bool value = true) { set_bits(changed.bits(), value); }

private:
  // Each of the questions that every pass asks of every operand has a bit of `state_`.
  static constexpr unsigned flag_bits = 0xf;
  static constexpr unsigned value_bit = 0x10;
  static constexpr unsigned constant_bit = 0x20;
  static constexpr unsigned temp_bit = 0x40;
  static constexpr unsigned reg_bit = 0x80;

  /// A constant.
  constexpr Operand(unsigned code, uint32_t bits, unsigned bytes)
      : payload_(bits),
        reg_(code),
        class_(bytes < 4 ? RegClass::subdword(bytes) : RegClass::sgpr(bytes / 4)),
        state_(constant_bit) {}

  constexpr void set_bits(unsigned bits, bool value) { state_ = value ? state_ | bits : state_ & ~bits; }

  static Operand cheapest(uint64_t bits, unsigned bytes, bool has_inverse_two_pi) {
    bits &= low_bits(8 * bytes);
    const unsigned code = code_of_constant(bits, bytes, has_inverse_two_pi);
    return {code, static_cast<uint32_t>(bits), bytes};
  }

  uint32_t payload_ = 0;  // A temporary's index or a constant's bits.
  PhysReg reg_;           // A value's register or a constant's code.
  RegClass class_ = rc::s1;
  StoredByte state_ = 0;
};

static_assert(sizeof(Operand) == 8 && sizeof(Definition) == 8);

constexpr RegClass lane_mask_class(const Target& target) { return target.is_wave64() ? rc::s2 : rc::s1; }

}  // namespace aco
