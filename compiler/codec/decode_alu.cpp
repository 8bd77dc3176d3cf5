// The scalar and vector ALU formats, and interpolation.

#include "compiler/codec/decoder.h"
#include "compiler/codec/field_codes.h"
#include "compiler/codec/size.h"
#include "compiler/codec/valu_operands.h"
#include "compiler/ir/constraints.h"
#include "compiler/ir/matrix_sizes.h"
#include "compiler/ir/messages.h"

namespace aco {
namespace {

constexpr unsigned first_vgpr = PhysReg::first_vgpr;

bool is_scalar(Slot slot) { return slot.place == Place::Sgpr || slot.place == Place::Scalar; }

/// The operand code for an 8-bit field, which names a VGPR unless its slot is scalar.
unsigned widen(unsigned field, std::span<const Slot> slots, size_t index) {
  return index < slots.size() && is_scalar(slots[index]) ? field : first_vgpr + field;
}

bool has_carry_out(const OpcodeInfo& info) {
  return info.definitions().size() == 2 && info.definitions()[1].type == ValueType::LaneMask &&
         info.format != Format::Vopc;
}

bool swaps(Opcode opcode) {
  return opcode == Opcode::v_swap_b32 || opcode == Opcode::v_swaprel_b32 || opcode == Opcode::v_swap_b16;
}

/// The size of source `index`, or for 3 of the result.
unsigned value_bytes(Opcode opcode, Slot slot, unsigned index, const ValuFields& valu, const Target& target) {
  if (info_of(opcode).has(Trait::Mix) && index < 3) return bit(valu.opsel_hi, index) ? 2 : 4;
  if (slot.type != ValueType::Any) return bytes_of(slot.type, target);
  const MatrixSizes sizes = matrix_sizes(opcode, target);
  return 4 * (index == 0 ? sizes.a : index == 1 ? sizes.b : sizes.result);
}

/// Most messages take a wave's id or their data from m0.
bool message_reads_m0(unsigned immediate, const Target& target) {
  return immediate != (target.has(Feature::DeallocVgprs) ? message::dealloc_vgprs : message::ordered_ps_done);
}

Selection selection_of(unsigned code, bool sign_extend) {
  constexpr auto word0 = static_cast<unsigned>(SdwaSelect::Word0);
  if (code >= static_cast<unsigned>(SdwaSelect::Dword)) return Selection::dword();
  return code < word0 ? Selection::part(code, 1, sign_extend) : Selection::part(2 * (code - word0), 2, sign_extend);
}

Definition part_of(Definition whole, unsigned offset, unsigned bytes) {
  return {whole.reg().plus_bytes(static_cast<int>(offset)), RegClass::subdword(bytes)};
}

/// Makes the first result half a register where the hardware leaves the other half alone, and ties operands to it.
void narrow_result(Instruction& instruction, bool is_high, const Target& target) {
  if (instruction.definitions().empty() || !instruction.definition().is_vgpr()) return;
  Definition& result = instruction.definition();
  const Definition half = part_of(result, is_high ? 2 : 0, 2);
  if (!is_16_bit(instruction.info().definitions()[0]) || written_range(instruction, half, target).bytes != 2) return;
  result = half;
  if (const std::optional<size_t> tied = tied_operand(instruction)) instruction.operand(*tied) = Operand(half);
}

}  // namespace

/// Walks the opcode's slots. Each that is not implied takes the next code, and a lane mask with none left is in vcc.
void Decoder::add_alu_values(Opcode opcode, const AluCodes& codes, const ValuFields& valu) {
  const OpcodeInfo& info = info_of(opcode);
  const unsigned first_result = result_count_;
  for (const Slot& slot : info.definitions()) {
    if (const std::optional<Operand> fixed = implied(slot))
      add_result(*fixed);
    else if (slot.optional && target_.has(Feature::CmpxWritesExecOnly))
      continue;
    else if (slot.type == ValueType::LaneMask)
      add_result(registers(codes.mask.value_or(reg::vcc.index()), dwords_of(slot)));
    else if (swaps(opcode) && result_count_ > first_result)
      add_result(registers(codes.sources[0], 1));
    else
      add_result(registers(codes.result, divide_rounding_up(value_bytes(opcode, slot, 3, valu, target_), 4)));
  }

  unsigned next = 0;
  for (const Slot& slot : info.operands()) {
    if (const std::optional<Operand> fixed = implied(slot)) {
      add_operand(*fixed);
    } else if (slot.place == Place::Tied) {
      add_operand(Operand(results_[first_result]));
    } else if (slot.place == Place::Literal) {
      add_operand(source(constant_code::literal, bytes_of(slot.type, target_)));
    } else {
      const unsigned code = next < codes.source_count ? codes.sources[next] : reg::vcc.index();
      add_operand(source(code, value_bytes(opcode, slot, next++, valu, target_)));
    }
  }
}

void Decoder::decode_salu(const Word& word, Format format) {
  const std::optional<Opcode> opcode = opcode_of(word, format);
  if (!opcode) return;
  const unsigned immediate = word[Field::Immediate];
  AluCodes codes{word[Field::Destination], {}, {word[Field::Source0], word[Field::Source1]}, 2};
  // SOPK's one register field names its source, too.
  if (format == Format::Sopk) codes.sources[0] = codes.result;
  if (opcode == Opcode::s_set_gpr_idx_on) codes.sources[1] = constant_code::zero + codes.sources[1] % 16;

  // ACO lists neither a branch's condition, nor m0 for a message that has no use for it.
  const bool is_branch = info_of(*opcode).has(Trait::Branch);
  const bool is_bare = is_branch || (opcode == Opcode::s_sendmsg && !message_reads_m0(immediate, target_));
  if (format != Format::Sopp || !is_bare) add_alu_values(*opcode, codes);
  Instruction& instruction = finish(*opcode);
  if (is_branch)
    decoded_.distance = word.get_signed(Field::Immediate);
  else
    instruction.salu().immediate = immediate;
}

void Decoder::decode_short_valu(const Word& word, Format format) {
  std::optional<Opcode> opcode = find(format, word.opcode());
  // The table has only the long form of some VOP2 opcodes of gfx6 and gfx7.
  if (!opcode && format == Format::Vop2 && level() <= Level::Gfx7)
    opcode = find(Format::Vop3, first_vop3_number(format, level()) + word.opcode());
  if (!opcode) return fail_unknown(word);

  const OpcodeInfo& info = info_of(*opcode);
  AluCodes codes{widen(word[Field::Destination], info.definitions(), 0),
                 {},
                 {word[Field::Source0], widen(word[Field::Source1], info.operands(), 1)},
                 2};
  ValuFields valu;
  read_variant(*opcode, false, codes, valu);

  const auto take_half = [&](unsigned& code, std::span<const Slot> slots, size_t index, unsigned opsel) {
    if (index >= slots.size() || !is_16_bit(slots[index]) || code < first_vgpr + upper_half) return;
    code -= upper_half;
    valu.opsel |= opsel;
  };
  if (target_.has(Feature::True16)) {
    take_half(codes.sources[0], info.operands(), 0, 0b01);
    take_half(codes.sources[1], info.operands(), 1, 0b10);
    take_half(codes.result, info.definitions(), 0, ValuFields::opsel_destination);
  }
  finish_valu(*opcode, codes, valu);
}

void Decoder::decode_vop3(const Word& word) {
  const unsigned number = word.opcode();
  std::optional<Opcode> opcode = find(Format::Vop3, number);
  if (!opcode && number >= first_vop3_number(Format::Vop1, level())) {
    if (const std::optional<Opcode> interpolation = find(Format::Vintrp, number)) {
      check_stray_bits(word.as(Encoding::Vop3Vintrp));
      return decode_vintrp(word.as(Encoding::Vop3Vintrp), *interpolation);
    }
  }
  for (const Format format : {Format::Vop1, Format::Vop2, Format::Vopc})
    if (!opcode && number >= first_vop3_number(format, level()))
      opcode = find(format, number - first_vop3_number(format, level()));
  if (!opcode || info_of(*opcode).has(Trait::NoVop3)) return fail_unknown(word);

  const Word fields = has_carry_out(info_of(*opcode)) ? word.as(Encoding::Vop3b) : word;
  check_stray_bits(fields);
  decode_long_valu(fields, *opcode);
}

/// VOP3, VOP3P and VINTERP.
void Decoder::decode_long_valu(const Word& word, Opcode opcode) {
  const OpcodeInfo& info = info_of(opcode);
  const unsigned result = word[Field::Destination];
  AluCodes codes{widen(result, info.definitions(), 0),
                 info.format == Format::Vopc ? result : word[Field::ScalarDestination],
                 {word[Field::Source0], word[Field::Source1], word[Field::Source2]},
                 3};
  ValuFields valu;
  valu.neg = word[Field::Neg];
  valu.abs = word[Field::Abs];
  valu.opsel = word[Field::Opsel];
  valu.omod = static_cast<OutputModifier>(word[Field::Omod]);
  valu.clamp = word[Field::Clamp];
  if (word.has(Field::WaitExp)) valu.wait_exp = word[Field::WaitExp];
  if (word.has(Field::OpselHi)) {
    // Compilers differ in the halves that they select of a third source which is not there.
    const bool has_third = info.operands().size() > 2;
    valu.opsel &= has_third ? 0b111 : 0b011;
    valu.opsel_hi = word[Field::OpselHi] | (has_third ? word[Field::OpselHi2] : 1) << 2;
  }
  if (info.format != Format::Vinterp) read_variant(opcode, true, codes, valu);
  finish_valu(opcode, codes, valu);

  if (literal_ && !target_.has(Feature::Vop3Literal)) fail("VOP3 takes no literal");
  Instruction& instruction = *decoded_.instruction;
  if (info.format <= Format::Vopc) instruction.valu().force_vop3 = !exceeds_short_encoding(instruction, target_);
}

/// If the first source says that an SDWA or DPP word follows, reads that and the real source.
void Decoder::read_variant(Opcode opcode, bool follows_vop3, AluCodes& codes, ValuFields& valu) {
  const unsigned mark = codes.sources[0];
  if (info_of(opcode).operands().empty()) return;
  if (mark == source_code::sdwa && !follows_vop3 && target_.has(Feature::Sdwa)) return read_sdwa(opcode, codes, valu);

  const bool is_dpp8 = mark == source_code::dpp8 || mark == source_code::dpp8_fetch_inactive;
  if (!is_dpp8 && mark != source_code::dpp16) return;
  if (!target_.has(follows_vop3 ? Feature::Vop3Dpp : is_dpp8 ? Feature::Dpp8 : Feature::Dpp16)) return;
  const Word word = take(is_dpp8 ? Encoding::Dpp8 : Encoding::Dpp16);
  check_stray_bits(word);
  codes.sources[0] = first_vgpr + word[Field::Source0];
  if (is_dpp8) return valu.set_dpp8({word[Field::Control], mark == source_code::dpp8_fetch_inactive});

  valu.set_dpp16({static_cast<uint16_t>(word[Field::Control]), static_cast<uint8_t>(word[Field::RowMask]),
                  static_cast<uint8_t>(word[Field::BankMask]), word[Field::BoundCtrl] != 0,
                  word[Field::FetchInactive] != 0});
  if (follows_vop3) return;
  valu.neg = word[Field::Neg0] | word[Field::Neg1] << 1;
  valu.abs = word[Field::Abs0] | word[Field::Abs1] << 1;
}

void Decoder::read_sdwa(Opcode opcode, AluCodes& codes, ValuFields& valu) {
  const Format format = info_of(opcode).format;
  const Word word = take(format == Format::Vopc ? Encoding::SdwaCompare : Encoding::Sdwa);
  check_stray_bits(word);
  const auto select = [&](Field field, bool sign_extend) {
    if (word[field] > static_cast<unsigned>(SdwaSelect::Dword)) fail("SDWA has no such selection");
    return selection_of(word[field], sign_extend);
  };

  SdwaFields sdwa{{Selection::dword(), Selection::dword()}, Selection::dword()};
  codes.sources[0] = first_vgpr + word[Field::Source0];
  for (unsigned i = 0; i < (format == Format::Vop1 ? 1U : 2U); ++i) {
    sdwa.sources[i] = select(sdwa_sources[i].select, word[sdwa_sources[i].sign_extend]);
    valu.neg |= word[sdwa_sources[i].neg] << i;
    valu.abs |= word[sdwa_sources[i].abs] << i;
    if (word[sdwa_sources[i].is_scalar]) codes.sources[i] %= first_vgpr;
  }
  if (word[Field::HasScalarDestination]) codes.mask = word[Field::ScalarDestination];
  if (format != Format::Vopc) {
    const auto unused = static_cast<SdwaUnused>(word[Field::DestinationUnused]);
    if (unused > SdwaUnused::Preserve) fail("SDWA has no such dst_unused");
    sdwa.destination = select(Field::DestinationSelect, unused == SdwaUnused::SignExtend);
    codes.preserves_rest = unused == SdwaUnused::Preserve && sdwa.destination.bytes < 4;
  }
  valu.clamp = word[Field::Clamp];
  valu.omod = static_cast<OutputModifier>(word[Field::Omod]);
  valu.set_sdwa(sdwa);
}

void Decoder::finish_valu(Opcode opcode, const AluCodes& codes, const ValuFields& valu) {
  add_alu_values(opcode, codes, valu);
  if (literal_ && valu.variant != Variant::Plain) fail("SDWA and DPP take no literal");
  Instruction& instruction = finish(opcode);
  instruction.valu() = valu;

  if (codes.preserves_rest) {
    Selection& selection = instruction.valu().sdwa.destination;
    instruction.definition() = part_of(instruction.definition(), selection.offset, selection.bytes);
    selection.offset = 0;
  } else if (!valu.is_sdwa()) {
    const bool is_high = opcode == Opcode::v_fma_mixhi_f16 || (valu.opsel & ValuFields::opsel_destination) != 0;
    narrow_result(instruction, is_high, target_);
  }
  if (opcode == Opcode::v_swap_b16 && instruction.operand(0).is_vgpr()) {
    instruction.valu().opsel &= ~0b10;
    instruction.definition(1) = part_of(instruction.definition(1), bit(valu.opsel, 0) ? 2 : 0, 2);
    instruction.operand(0) = Operand(instruction.definition(1));
  }
}

void Decoder::decode_vopd(const Word& word) {
  const std::optional<Opcode> x = opcode_of(word, Format::Vopd);
  const std::optional<Opcode> y = find(Format::Vopd, word[Field::OpcodeY]);
  if (!x || !y) return fail(fmt::format("VOPD has no opcode {:#x}", word[Field::OpcodeY]));
  const unsigned x_result = first_vgpr + word[Field::Destination];
  const unsigned y_result = first_vgpr + 2 * word[Field::DestinationY] + (x_result % 2 == 0);
  add_alu_values(*x, {x_result, {}, {word[Field::Source0], first_vgpr + word[Field::Source1]}, 2});
  add_alu_values(*y, {y_result, {}, {word[Field::Source0Y], first_vgpr + word[Field::Source1Y]}, 2});
  finish(*x).valu().opcode_y = *y;
}

void Decoder::decode_vintrp(const Word& word, Opcode opcode) {
  const bool is_long = word.encoding() == Encoding::Vop3Vintrp;
  unsigned first_source = word[Field::Source0];
  if (opcode == Opcode::v_interp_mov_f32 && first_source > 2) return fail("a parameter has only three values to move");
  if (!is_long) first_source += opcode == Opcode::v_interp_mov_f32 ? constant_code::zero : first_vgpr;
  if (opcode == Opcode::v_interp_p2_f16 && word[Field::Opsel] == ValuFields::opsel_destination)
    opcode = Opcode::v_interp_p2_hi_f16;
  else if (word[Field::Opsel])
    return fail("it has no use for this opsel");

  add_alu_values(opcode, {first_vgpr + word[Field::Destination], {}, {first_source, word[Field::Source2]}, 2});
  if (literal_) fail("interpolation takes no literal");
  Instruction& instruction = finish(opcode);
  instruction.attribute().attribute = word[Field::Attribute];
  instruction.attribute().channel = word[Field::Channel];
  instruction.attribute().high = word[Field::High];
  narrow_result(instruction, opcode == Opcode::v_interp_p2_hi_f16, target_);
}

}  // namespace aco
