// Turns words into instructions. The formats' rules are in decode_alu.cpp and decode_memory.cpp.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "compiler/codec/encodings.h"
#include "compiler/ir/instruction.h"

namespace aco {

class Decoder {
public:
  struct Decoded {
    /// Null if the words are no instruction. A branch has no target yet.
    Instruction* instruction = nullptr;
    unsigned dwords = 0;
    /// For a branch: how many dwords lie between its end and its target.
    int32_t distance = 0;
    /// Why there is no instruction.
    std::string error;
  };

  Decoder(const Target& target, Arena& arena) : target_(target), arena_(arena) {}

  /// Decodes the instruction at the start of `words`, which are not empty. It has all the operands and results that the
  /// IR gives it, and registers that the text can name. Whether the hardware allows them is for the verifier to say.
  Decoded decode(std::span<const uint32_t> words, uint32_t line);

private:
  /// The dwords of one encoding.
  class Word {
  public:
    Word(Encoding encoding, Level level, std::array<uint32_t, 3> dwords)
        : encoding_(encoding), level_(level), dwords_(dwords) {}

    Encoding encoding() const { return encoding_; }
    /// The same bits in another layout.
    Word as(Encoding encoding) const { return {encoding, level_, dwords_}; }

    unsigned width(Field field) const { return bits_of(encoding_, field, level_).width; }
    bool has(Field field) const { return width(field) != 0; }
    /// 0 for a field that the encoding lacks.
    uint32_t operator[](Field field) const {
      const Bits bits = bits_of(encoding_, field, level_);
      return dwords_[bits.position / 32] >> bits.position % 32 & low_bits(bits.width);
    }
    int32_t get_signed(Field field) const {
      return has(field) ? static_cast<int32_t>(sign_extend((*this)[field], width(field))) : 0;
    }
    unsigned opcode() const { return (*this)[Field::Opcode] | (*this)[Field::OpcodeHigh] << width(Field::Opcode); }
    /// The operand code of the first of several SGPRs. A field too narrow for it lacks the low bits.
    unsigned get_aligned(Field field) const { return (*this)[field] << (width(field) < 7 ? 7 - width(field) : 0); }
    /// Whether a bit is set that belongs to no field.
    bool has_stray_bits() const;

  private:
    Encoding encoding_;
    Level level_;
    std::array<uint32_t, 3> dwords_;
  };

  /// The operand codes that an ALU instruction names. Those of VGPRs start at 256.
  struct AluCodes {
    unsigned result = 0;
    /// A carry, or a comparison's result, outside vcc.
    std::optional<unsigned> mask;
    std::array<unsigned, 3> sources{};
    unsigned source_count = 0;
    /// SDWA writes only the selected part of the result.
    bool preserves_rest = false;
  };

  void decode_word(const Word& word);

  void decode_salu(const Word& word, Format format);
  void decode_short_valu(const Word& word, Format format);
  void decode_vop3(const Word& word);
  void decode_long_valu(const Word& word, Opcode opcode);
  void read_variant(Opcode opcode, bool follows_vop3, AluCodes& codes, ValuFields& valu);
  void read_sdwa(Opcode opcode, AluCodes& codes, ValuFields& valu);
  void decode_vopd(const Word& word);
  void decode_vintrp(const Word& word, Opcode opcode);
  void add_alu_values(Opcode opcode, const AluCodes& codes, const ValuFields& valu = {});
  void finish_valu(Opcode opcode, const AluCodes& codes, const ValuFields& valu);

  void decode_ldsdir(const Word& word);
  void decode_export(const Word& word);
  void decode_smem(const Word& word);
  std::array<Operand, 2> read_smem_offsets(const Word& word);
  void decode_ds(const Word& word);
  void decode_buffer(const Word& word);
  void read_buffer_format(const Word& word, MemoryFields& memory);
  void decode_image(const Word& word);
  void add_image_addresses(const Word& word, Opcode opcode, const MemoryFields& memory);
  void decode_flat(const Word& word);
  void add_flat_addresses(const Word& word, Opcode opcode);
  static MemoryFields read_memory_flags(const Word& word);
  bool returns_value(const OpcodeInfo& info, const MemoryFields& memory) const;
  Operand data_in(unsigned number, Opcode opcode, Slot slot, const MemoryFields& memory);
  void finish_memory(Opcode opcode, const MemoryFields& memory);

  Level level() const { return target_.level(); }
  /// The next dword of the instruction.
  uint32_t take();
  Word take(Encoding encoding);
  /// The word after the instruction, which all its literals share.
  uint32_t literal();
  std::optional<Opcode> find(Format format, unsigned number) const;
  /// The opcode of a word that can have only this format. It is an error if there is none.
  std::optional<Opcode> opcode_of(const Word& word, Format format);
  void fail_unknown(const Word& word);
  void check_stray_bits(const Word& word);

  unsigned dwords_of(Slot slot) const;
  /// Registers by their operand code.
  Operand registers(unsigned code, unsigned dwords);
  Operand vgprs(unsigned number, unsigned dwords) { return registers(PhysReg::first_vgpr + number, dwords); }
  /// Registers or a constant. A constant has `bytes` bytes, and registers are whole.
  Operand source(unsigned code, unsigned bytes);
  /// The register that a slot is fixed to, if it is.
  std::optional<Operand> implied(Slot slot) const;

  void add_result(Operand place) { results_[result_count_++] = Definition(place.reg(), place.reg_class()); }
  void add_operand(Operand operand) { operands_[operand_count_++] = operand; }
  /// Makes the instruction from the results and operands that were added.
  Instruction& finish(Opcode opcode);
  /// Only an instruction's first error is kept.
  [[gnu::cold]] void fail(std::string_view reason);

  const Target target_;
  Arena& arena_;
  std::span<const uint32_t> words_;
  uint32_t line_ = 0;
  Decoded decoded_;
  std::optional<uint32_t> literal_;
  std::array<Definition, 3> results_;
  std::array<Operand, 16> operands_;  // An image instruction has three and its addresses.
  unsigned result_count_ = 0;
  unsigned operand_count_ = 0;
};

}  // namespace aco
