#include "compiler/codec/decoder.h"

#include <algorithm>
#include <utility>

#include "compiler/codec/encoder.h"
#include "compiler/ir/opcode_numbers.h"

namespace aco {
namespace {

constexpr unsigned encoding_count = std::size(encoding_names);
constexpr unsigned longest_prefix = 9;
constexpr uint8_t no_encoding = encoding_count;

/// For each generation, the encoding that the first bits of an instruction stand for. Of several with one prefix it is
/// the first, and the opcode tells them apart.
constexpr auto encodings_by_prefix = [] {
  std::array<std::array<uint8_t, 1U << longest_prefix>, level_count> table{};
  for (unsigned level = 0; level < level_count; ++level) {
    table[level].fill(no_encoding);
    for (unsigned length = 1; length <= longest_prefix; ++length) {
      for (unsigned encoding = encoding_count; encoding-- > 0;) {
        const Signature signature = layout_rows::resolved[encoding].signature.values[level];
        if (signature.prefix_bits != length) continue;
        std::fill_n(table[level].begin() + (signature.prefix >> (32 - longest_prefix)), 1U << (longest_prefix - length),
                    encoding);
      }
    }
  }
  return table;
}();

/// For each encoding and generation, the bits that have a meaning.
constexpr auto known_bits = [] {
  std::array<std::array<std::array<uint32_t, 3>, level_count>, encoding_count> table{};
  for (unsigned encoding = 0; encoding < encoding_count; ++encoding) {
    const Layout& layout = layout_rows::resolved[encoding];
    for (unsigned level = 0; level < level_count; ++level) {
      std::array<uint32_t, 3>& known = table[encoding][level];
      known[0] = ~low_bits(32 - layout.signature.values[level].prefix_bits);
      for (unsigned field = 0; field < std::size(field_names); ++field) {
        const Bits bits =
            bits_of(static_cast<Encoding>(encoding), static_cast<Field>(field), static_cast<Level>(level));
        known[bits.position / 32] |= low_bits(bits.width) << bits.position % 32;
      }
    }
  }
  return table;
}();

constexpr bool is_inline_constant(unsigned code) {
  return (code >= constant_code::zero && code <= constant_code::minus_sixteen) ||
         (code >= constant_code::first_float && code <= constant_code::inverse_two_pi);
}

/// The apertures' bounds and the flags, which lie among the constants' codes.
constexpr bool is_special_source(unsigned code) {
  constexpr unsigned shared_base = 235;
  return (code >= shared_base && code <= reg::pops_exiting_wave_id.index()) ||
         (code >= reg::vccz.index() && code <= reg::scc.index());
}

std::string_view spelling_of(Encoding encoding) { return encoding_names[static_cast<unsigned>(encoding)]; }

}  // namespace

bool Decoder::Word::has_stray_bits() const {
  const std::array<uint32_t, 3>& known = known_bits[static_cast<unsigned>(encoding_)][static_cast<unsigned>(level_)];
  return ((dwords_[0] & ~known[0]) | (dwords_[1] & ~known[1]) | (dwords_[2] & ~known[2])) != 0;
}

Decoder::Decoded Decoder::decode(std::span<const uint32_t> words, uint32_t line) {
  words_ = words;
  line_ = line;
  decoded_ = {};
  literal_.reset();
  result_count_ = operand_count_ = 0;

  const uint8_t encoding = encodings_by_prefix[static_cast<unsigned>(level())][words[0] >> (32 - longest_prefix)];
  if (encoding == no_encoding)
    fail("no encoding starts with these bits");
  else
    decode_word(take(static_cast<Encoding>(encoding)));

  if (decoded_.dwords > words.size())
    decoded_.error = fmt::format("the code is cut off inside the instruction that starts with {:08x}", words[0]);
  if (!decoded_.error.empty()) decoded_.instruction = nullptr;
  return std::move(decoded_);
}

void Decoder::decode_word(const Word& word) {
  // The layouts that share VOP3's prefix differ in their fields.
  if (word.encoding() == Encoding::Vop3) return decode_vop3(word);
  check_stray_bits(word);
  switch (word.encoding()) {
  case Encoding::Sop1: return decode_salu(word, Format::Sop1);
  case Encoding::Sop2: return decode_salu(word, Format::Sop2);
  case Encoding::Sopk: return decode_salu(word, Format::Sopk);
  case Encoding::Sopc: return decode_salu(word, Format::Sopc);
  case Encoding::Sopp: return decode_salu(word, Format::Sopp);
  case Encoding::Vop1: return decode_short_valu(word, Format::Vop1);
  case Encoding::Vop2: return decode_short_valu(word, Format::Vop2);
  case Encoding::Vopc: return decode_short_valu(word, Format::Vopc);
  case Encoding::Vop3p:
  case Encoding::Vinterp:
    if (const auto opcode = opcode_of(word, word.encoding() == Encoding::Vop3p ? Format::Vop3p : Format::Vinterp))
      decode_long_valu(word, *opcode);
    return;
  case Encoding::Vopd: return decode_vopd(word);
  case Encoding::Vintrp:
    if (const auto opcode = opcode_of(word, Format::Vintrp)) decode_vintrp(word, *opcode);
    return;
  case Encoding::LdsDir: return decode_ldsdir(word);
  case Encoding::Export: return decode_export(word);
  case Encoding::Smem: return decode_smem(word);
  case Encoding::Ds: return decode_ds(word);
  case Encoding::Mubuf:
  case Encoding::Mtbuf: return decode_buffer(word);
  case Encoding::Flat: return decode_flat(word);
  default: return decode_image(word);
  }
}

/// Past the end it gives zeros, and `decode` then reports the cut.
uint32_t Decoder::take() {
  const unsigned index = decoded_.dwords++;
  return index < words_.size() ? words_[index] : 0;
}

Decoder::Word Decoder::take(Encoding encoding) {
  std::array<uint32_t, 3> dwords{};
  for (unsigned i = 0; i < signature_of(encoding, level()).dwords; ++i)
    dwords[i] = take();
  return {encoding, level(), dwords};
}

uint32_t Decoder::literal() {
  if (!literal_) literal_ = take();
  return *literal_;
}

std::optional<Opcode> Decoder::find(Format format, unsigned number) const {
  return find_opcode(format, number, target_.chip());
}

std::optional<Opcode> Decoder::opcode_of(const Word& word, Format format) {
  const std::optional<Opcode> opcode = find(format, word.opcode());
  if (!opcode) fail_unknown(word);
  return opcode;
}

void Decoder::fail_unknown(const Word& word) {
  fail(fmt::format("{} has no opcode {:#x}", spelling_of(word.encoding()), word.opcode()));
}

void Decoder::check_stray_bits(const Word& word) {
  if (word.has_stray_bits()) fail(fmt::format("it sets bits outside {}'s fields", spelling_of(word.encoding())));
}

unsigned Decoder::dwords_of(Slot slot) const {
  return std::max(divide_rounding_up(bytes_of(slot.type, target_), 4), 1U);
}

Operand Decoder::registers(unsigned code, unsigned dwords) {
  if (code >= PhysReg::first_vgpr) {
    if (code + dwords > PhysReg::count) fail("its registers run past v255");
    return {PhysReg(code), RegClass::vgpr(dwords)};
  }
  if (code >= constant_code::zero && !is_special_source(code))
    fail(fmt::format("operand code {} names no register", code));
  // Swapping m0 and null is its own reverse.
  return {PhysReg(operand_code(PhysReg(code), target_)), RegClass::sgpr(dwords)};
}

Operand Decoder::source(unsigned code, unsigned bytes) {
  const unsigned constant_bytes = bytes > 8 ? 4 : bytes;
  if (code == constant_code::literal) return Operand::literal(literal(), constant_bytes);
  if (is_inline_constant(code)) return Operand::inline_constant(code, constant_bytes);
  return registers(code, divide_rounding_up(bytes, 4));
}

std::optional<Operand> Decoder::implied(Slot slot) const {
  switch (slot.place) {
  case Place::Scc: return Operand(reg::scc, rc::s1);
  case Place::M0: return Operand(reg::m0, rc::s1);
  case Place::Exec: return Operand(reg::exec, RegClass::sgpr(dwords_of(slot)));
  case Place::Vcc: return Operand(reg::vcc, RegClass::sgpr(dwords_of(slot)));
  default: return std::nullopt;
  }
}

Instruction& Decoder::finish(Opcode opcode) {
  Instruction& instruction = Instruction::create(arena_, opcode, result_count_, operand_count_, line_);
  std::copy_n(results_.begin(), result_count_, instruction.definitions().begin());
  std::copy_n(operands_.begin(), operand_count_, instruction.operands().begin());
  decoded_.instruction = &instruction;
  return instruction;
}

void Decoder::fail(std::string_view reason) {
  if (!decoded_.error.empty()) return;
  decoded_.error = fmt::format("{:08x} is no instruction of {}: {}", words_[0], short_name_of(target_.chip()), reason);
}

}  // namespace aco
