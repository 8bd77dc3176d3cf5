// Turns instructions into words. The formats' rules are in encode_alu.cpp and encode_memory.cpp.
#pragma once

#include <cstdint>

#include "compiler/codec/encodings.h"
#include "compiler/ir/instruction.h"
#include "compiler/support/diagnostics.h"

namespace aco {

/// The number by which the target's instructions name a register: below 256 for a scalar one.
constexpr unsigned operand_code(PhysReg reg, const Target& target) {
  const bool is_m0_or_null = (reg.index() | 1) == reg::null.index();
  return is_m0_or_null && target.has(Feature::SwappedM0AndNull) ? reg.index() ^ 1 : reg.index();
}

class Encoder {
public:
  /// An image instruction with three dwords of addresses.
  static constexpr unsigned max_dwords = 5;

  /// `output` must have room for all that is encoded.
  Encoder(const Target& target, Diagnostics& diagnostics, uint32_t* output)
      : target_(target), diagnostics_(diagnostics), next_(output) {}

  /// Appends a machine instruction, with 0 as a branch's distance. What its encoding cannot hold is an error.
  void encode(const Instruction& instruction);
  /// Where the next word goes.
  uint32_t* next() const { return next_; }

private:
  class Word;

  void encode_salu();
  void encode_address_step();
  void encode_valu();
  void encode_short_valu(unsigned first_source);
  void encode_vop3(unsigned first_source);
  void encode_vop3p(unsigned first_source);
  void put_sources(Word& word, unsigned first_source);
  void encode_sdwa();
  void encode_dpp(bool follows_vop3);
  void encode_vinterp();
  void encode_vopd();
  void encode_vintrp();
  void append_literal();

  void encode_ldsdir();
  void encode_export();
  void encode_smem();
  void put_dword_offset(Word& word, Operand offset);
  void encode_ds();
  void encode_buffer();
  void put_buffer_format(Word& word);
  void encode_image();
  void encode_flat();
  void put_memory_flags(Word& word, Flags<MemoryFlag, uint32_t> implied = {});

  Level level() const { return target_.level(); }
  unsigned number_of(Opcode opcode) const { return info_of(opcode).numbers[static_cast<unsigned>(level())]; }
  unsigned number() const { return number_of(instruction_->opcode()); }
  unsigned code(PhysReg reg) const { return operand_code(reg, target_); }
  /// An undefined operand may read anything: v0 if it is of a vector class, else the constant 0.
  unsigned code(Operand operand) const {
    if (!operand.is_undefined()) return code(operand.reg());
    return operand.reg_class().is_vgpr() ? PhysReg::first_vgpr : constant_code::zero;
  }
  unsigned vgpr(Operand operand) { return operand.is_undefined() ? 0 : vgpr(operand.reg()); }
  unsigned vgpr(PhysReg reg) {
    if (reg.index() - PhysReg::first_vgpr >= 256) fail("it needs a VGPR in place of a scalar value");
    return reg.number();
  }

  /// Only an instruction's first error is reported.
  [[gnu::cold]] void fail(std::string_view reason);
  [[gnu::cold]] void fail_to_fit(Encoding encoding, Field field, int64_t value, int64_t lowest, int64_t highest);

  const Target target_;
  Diagnostics& diagnostics_;
  uint32_t* next_;
  const Instruction* instruction_ = nullptr;
  const Instruction* last_failure_ = nullptr;
};

/// The dwords of one encoding, while their fields are filled in.
class Encoder::Word {
public:
  [[gnu::always_inline]] Word(Encoder& encoder, Encoding encoding)
      : encoder_(encoder), encoding_(encoding), low_(signature_of(encoding, encoder.level()).prefix) {}

  [[gnu::always_inline]] unsigned width(Field field) const { return bits(field).width; }
  [[gnu::always_inline]] bool has(Field field) const { return width(field) != 0; }

  [[gnu::always_inline]] void put(Field field, uint32_t value) { put(field, value, 0, limit(field) - 1); }
  /// For a value that has its place elsewhere on the generations that lack the field.
  [[gnu::always_inline]] void put_if_present(Field field, uint32_t value) {
    if (has(field)) put(field, value);
  }
  [[gnu::always_inline]] void put_signed(Field field, int32_t value) {
    put(field, value, -(limit(field) / 2), (limit(field) - 1) / 2);
  }
  /// For a field of the signed kind, where a negative value is not allowed.
  [[gnu::always_inline]] void put_non_negative(Field field, int32_t value) {
    put(field, value, 0, (limit(field) - 1) / 2);
  }
  [[gnu::always_inline]] void put(Field field, int64_t value, int64_t lowest, int64_t highest) {
    if (value < lowest || value > highest) encoder_.fail_to_fit(encoding_, field, value, lowest, highest);
    const uint64_t pattern = value & (limit(field) - 1);
    const unsigned position = bits(field).position;
    if (position < 64)
      low_ |= pattern << position;
    else
      high_ |= pattern << (position - 64);
  }

  void put_opcode(unsigned number) {
    const unsigned low_width = has(Field::OpcodeHigh) ? width(Field::Opcode) : 16;
    put(Field::Opcode, number & low_bits(low_width));
    put(Field::OpcodeHigh, number >> low_width);
  }
  /// The first of several SGPRs. A field too narrow for an operand code lacks the low bits.
  void put_aligned(Field field, unsigned code) {
    const unsigned dropped = has(field) && width(field) < 7 ? 7 - width(field) : 0;
    if (code & low_bits(dropped)) encoder_.fail("its scalar registers are misaligned");
    put(field, code >> dropped);
  }

  [[gnu::always_inline]] void append() const {
    const unsigned dwords = signature_of(encoding_, encoder_.level()).dwords;
    uint32_t* output = encoder_.next_;
    output[0] = static_cast<uint32_t>(low_);
    if (dwords > 1) output[1] = low_ >> 32;
    if (dwords > 2) output[2] = high_;
    encoder_.next_ += dwords;
  }

private:
  [[gnu::always_inline]] Bits bits(Field field) const { return bits_of(encoding_, field, encoder_.level()); }
  [[gnu::always_inline]] int64_t limit(Field field) const { return int64_t{1} << width(field); }

  Encoder& encoder_;
  const Encoding encoding_;
  uint64_t low_;
  uint32_t high_ = 0;
};

}  // namespace aco
