// The scalar and vector ALU formats, and interpolation.

#include <algorithm>

#include "compiler/codec/addresses.h"
#include "compiler/codec/encoder.h"
#include "compiler/codec/field_codes.h"
#include "compiler/codec/size.h"
#include "compiler/codec/valu_operands.h"

namespace aco {

void Encoder::append_literal() {
  const auto operands = instruction_->operands();
  if (std::ranges::none_of(operands, [](const Operand& operand) { return operand.is_constant(); })) return;
  const std::optional<uint32_t> literal = literal_of(*instruction_);
  if (!literal) return;
  for (const Operand& operand : operands)
    if (operand.is_literal() && operand.bits() != *literal) fail("it has room for only one literal");
  *next_++ = *literal;
}

/// These stand for the machine instruction whose number they have. `emit` fills in their literals.
void Encoder::encode_address_step() {
  const Instruction& instruction = *instruction_;
  const bool adds = instruction.format() == Format::Sop2;
  const bool has_literal = literal_of(instruction).has_value();
  Word word(*this, adds ? Encoding::Sop2 : Encoding::Sop1);
  word.put(Field::Opcode, number());
  word.put(Field::Destination, code(instruction.definition().reg()));
  if (adds) word.put(Field::Source0, code(added_register(instruction)));
  if (has_literal) word.put(adds ? Field::Source1 : Field::Source0, constant_code::literal);
  word.append();
  if (has_literal) *next_++ = 0;
}

[[gnu::flatten]] void Encoder::encode_salu() {
  const Instruction& instruction = *instruction_;
  if (is_address_step(instruction.opcode())) return encode_address_step();
  const auto operands = instruction.operands();
  const auto source = [&](size_t index) { return index < operands.size() ? code(operands[index]) : 0; };
  // scc and m0 have no field where the opcode implies them.
  const bool has_result =
      !instruction.definitions().empty() && instruction.info().definitions()[0].place == Place::Sgpr;
  const unsigned result = has_result ? code(instruction.definition().reg()) : 0;
  const auto immediate = [&] { return instruction.is_branch() ? 0U : instruction.salu().immediate; };

  switch (instruction.format()) {
  case Format::Sop1: {
    Word word(*this, Encoding::Sop1);
    word.put(Field::Opcode, number());
    word.put(Field::Destination, result);
    word.put(Field::Source0, source(0));
    word.append();
    break;
  }
  case Format::Sop2: {
    Word word(*this, Encoding::Sop2);
    word.put(Field::Opcode, number());
    word.put(Field::Destination, result);
    word.put(Field::Source0, source(0));
    word.put(Field::Source1, source(1));
    word.append();
    break;
  }
  case Format::Sopc: {
    Word word(*this, Encoding::Sopc);
    word.put(Field::Opcode, number());
    word.put(Field::Source0, source(0));
    if (!instruction.is(Opcode::s_set_gpr_idx_on))
      word.put(Field::Source1, source(1));
    else if (operands[1].is_constant() && !operands[1].is_literal())
      word.put(Field::Source1, operands[1].bits(), 0, 15);
    else
      fail("its mode must be a number from 0 to 15");
    word.append();
    break;
  }
  case Format::Sopk: {
    // With no result, the one register field names the source.
    const bool reads_register = !has_result && !operands.empty() && operands[0].is_value();
    Word word(*this, Encoding::Sopk);
    word.put(Field::Opcode, number());
    word.put(Field::Destination, reads_register ? source(0) : result);
    word.put(Field::Immediate, immediate());
    word.append();
    break;
  }
  default: {
    Word word(*this, Encoding::Sopp);
    word.put(Field::Opcode, number());
    word.put(Field::Immediate, immediate());
    word.append();
    return;
  }
  }
  append_literal();
}

[[gnu::flatten]] void Encoder::encode_valu() {
  const Instruction& instruction = *instruction_;
  const ValuFields& valu = instruction.valu();
  const bool is_packed = instruction.format() == Format::Vop3p;
  const bool is_long = is_packed || uses_vop3(instruction, target_);

  unsigned first_source = 0;
  bool is_possible = true;
  switch (valu.variant) {
  case Variant::Plain: first_source = instruction.operands().empty() ? 0 : code(instruction.operand(0)); break;
  case Variant::Sdwa:
    first_source = source_code::sdwa;
    is_possible = !is_long && target_.has(Feature::Sdwa);
    break;
  case Variant::Dpp16:
    first_source = source_code::dpp16;
    is_possible = target_.has(is_long ? Feature::Vop3Dpp : Feature::Dpp16);
    break;
  case Variant::Dpp8:
    first_source = valu.dpp8.fetch_inactive ? source_code::dpp8_fetch_inactive : source_code::dpp8;
    is_possible = target_.has(is_long ? Feature::Vop3Dpp : Feature::Dpp8);
    break;
  }
  if (valu.variant != Variant::Plain && (!is_possible || instruction.operands().empty() || literal_of(instruction)))
    return fail(valu.is_sdwa() ? "it has no SDWA form like this" : "it has no DPP form like this");

  if (is_packed)
    encode_vop3p(first_source);
  else if (is_long)
    encode_vop3(first_source);
  else
    encode_short_valu(first_source);

  if (valu.is_sdwa())
    encode_sdwa();
  else if (valu.is_dpp())
    encode_dpp(is_long);
  else if (is_long && !target_.has(Feature::Vop3Literal) && literal_of(instruction))
    fail("VOP3 takes no literal");
  else
    append_literal();
}

void Encoder::encode_short_valu(unsigned first_source) {
  const Instruction& instruction = *instruction_;
  const ValuFields& valu = instruction.valu();
  if (instruction.has(Trait::NoVop3) && exceeds_short_encoding(instruction, target_))
    fail("its operands or modifiers need VOP3, which it lacks");

  // The 8-bit fields name a scalar in SDWA, which says so elsewhere, and in the instructions that access one lane.
  const unsigned high = target_.has(Feature::True16) ? high_halves(instruction) : 0;
  const auto narrow = [&](unsigned code, unsigned index) { return code % 256 | (bit(high, index) ? upper_half : 0); };
  const auto result = [&] { return narrow(code(instruction.definition().reg()), 3); };
  const auto second_source = [&] { return narrow(code(instruction.operand(1)), 1); };
  if (bit(high, 0) && valu.variant == Variant::Plain) first_source |= upper_half;

  if (instruction.format() == Format::Vop2) {
    Word word(*this, Encoding::Vop2);
    word.put(Field::Opcode, number());
    if (instruction.operands().size() >= 2) {
      word.put(Field::Destination, result());
      word.put(Field::Source0, first_source);
      word.put(Field::Source1, second_source());
    }
    word.append();
  } else if (instruction.format() == Format::Vop1) {
    Word word(*this, Encoding::Vop1);
    word.put(Field::Opcode, number());
    word.put(Field::Destination, instruction.definitions().empty() ? 0 : result());
    word.put(Field::Source0, first_source);
    word.append();
  } else {
    Word word(*this, Encoding::Vopc);
    word.put(Field::Opcode, number());
    word.put(Field::Source0, first_source);
    word.put(Field::Source1, second_source());
    word.append();
  }
}

[[gnu::always_inline]] inline void Encoder::put_sources(Word& word, unsigned first_source) {
  const size_t count = named_source_count(*instruction_);
  if (count > 0) word.put(Field::Source0, first_source);
  if (count > 1) word.put(Field::Source1, code(instruction_->operand(1)));
  if (count > 2) word.put(Field::Source2, code(instruction_->operand(2)));
}

void Encoder::encode_vop3(unsigned first_source) {
  const Instruction& instruction = *instruction_;
  const ValuFields& valu = instruction.valu();
  const auto results = instruction.definitions();
  const bool has_carry = has_scalar_second_result(instruction);
  Word word(*this, has_carry ? Encoding::Vop3b : Encoding::Vop3);
  word.put(Field::Opcode, first_vop3_number(instruction.format(), level()) + number());
  if (!results.empty()) word.put(Field::Destination, code(results[0].reg()) % 256);
  if (has_carry) word.put(Field::ScalarDestination, code(results[1].reg()));
  put_sources(word, first_source);
  word.put(Field::Neg, valu.neg);
  if (valu.abs) word.put(Field::Abs, valu.abs);
  if (const unsigned high = high_halves(instruction)) word.put(Field::Opsel, high);
  if (valu.omod != OutputModifier::None) word.put(Field::Omod, static_cast<unsigned>(valu.omod));
  if (valu.clamp) word.put(Field::Clamp, 1);
  word.append();
}

void Encoder::encode_vop3p(unsigned first_source) {
  const ValuFields& valu = instruction_->valu();
  Word word(*this, Encoding::Vop3p);
  word.put(Field::Opcode, number());
  word.put(Field::Destination, vgpr(instruction_->definition().reg()));
  put_sources(word, first_source);
  word.put(Field::Neg, valu.neg);
  word.put(Field::Abs, valu.abs);
  word.put(Field::Opsel, valu.opsel);
  word.put(Field::OpselHi, valu.opsel_hi & 0b11);
  if (named_source_count(*instruction_) > 2) word.put(Field::OpselHi2, valu.opsel_hi >> 2);
  word.put(Field::Omod, static_cast<unsigned>(valu.omod));
  word.put(Field::Clamp, valu.clamp);
  word.append();
}

void Encoder::encode_sdwa() {
  const Instruction& instruction = *instruction_;
  const ValuFields& valu = instruction.valu();
  const auto select = [&](Selection selection, PhysReg reg) {
    const std::optional<SdwaSelect> part = sdwa_select(selection, reg);
    if (!part) fail("SDWA selects only a byte, an aligned word or the dword");
    return static_cast<unsigned>(part.value_or(SdwaSelect::Dword));
  };

  const bool compares = instruction.format() == Format::Vopc;
  Word word(*this, compares ? Encoding::SdwaCompare : Encoding::Sdwa);
  const Definition result = instruction.definition();
  if (!compares) {
    word.put(Field::DestinationSelect, select(valu.sdwa.destination, result.reg()));
    word.put(Field::DestinationUnused, static_cast<unsigned>(sdwa_unused(instruction)));
  } else if (result.reg() != reg::vcc && !writes_exec_alone(instruction)) {
    word.put(Field::ScalarDestination, code(result.reg()));
    word.put(Field::HasScalarDestination, 1);
  }
  word.put(Field::Clamp, valu.clamp);
  word.put(Field::Omod, static_cast<unsigned>(valu.omod));
  word.put(Field::Opsel, valu.opsel);

  word.put(Field::Source0, code(instruction.operand(0)) % 256);
  for (unsigned i = 0; i < (instruction.format() == Format::Vop1 ? 1U : 2U); ++i) {
    const Operand operand = instruction.operand(i);
    word.put(sdwa_sources[i].select, select(valu.sdwa.sources[i], operand.reg()));
    word.put(sdwa_sources[i].sign_extend, valu.sdwa.sources[i].sign_extend);
    word.put(sdwa_sources[i].neg, bit(valu.neg, i));
    word.put(sdwa_sources[i].abs, bit(valu.abs, i));
    word.put(sdwa_sources[i].is_scalar, !operand.is_undefined() && !operand.is_vgpr());
  }
  word.append();
}

void Encoder::encode_dpp(bool follows_vop3) {
  const ValuFields& valu = instruction_->valu();
  const bool is_high = !follows_vop3 && bit(high_halves(*instruction_), 0);
  const unsigned source = vgpr(instruction_->operand(0)) | (is_high ? upper_half : 0);
  if (valu.variant == Variant::Dpp8) {
    Word word(*this, Encoding::Dpp8);
    word.put(Field::Source0, source);
    word.put(Field::Control, valu.dpp8.lanes);
    return word.append();
  }
  Word word(*this, Encoding::Dpp16);
  word.put(Field::Source0, source);
  word.put(Field::Control, valu.dpp16.control);
  word.put(Field::FetchInactive, valu.dpp16.fetch_inactive);
  word.put(Field::BoundCtrl, valu.dpp16.bound_ctrl);
  word.put(Field::BankMask, valu.dpp16.bank_mask);
  word.put(Field::RowMask, valu.dpp16.row_mask);
  // After VOP3, whose own modifiers count, these are ignored.
  word.put(Field::Neg0, bit(valu.neg, 0));
  word.put(Field::Abs0, bit(valu.abs, 0));
  word.put(Field::Neg1, bit(valu.neg, 1));
  word.put(Field::Abs1, bit(valu.abs, 1));
  word.append();
}

void Encoder::encode_vinterp() {
  const Instruction& instruction = *instruction_;
  const ValuFields& valu = instruction.valu();
  Word word(*this, Encoding::Vinterp);
  word.put(Field::Opcode, number());
  word.put(Field::Destination, vgpr(instruction.definition().reg()));
  word.put(Field::Source0, PhysReg::first_vgpr + vgpr(instruction.operand(0)));
  word.put(Field::Source1, PhysReg::first_vgpr + vgpr(instruction.operand(1)));
  word.put(Field::Source2, PhysReg::first_vgpr + vgpr(instruction.operand(2)));
  word.put(Field::Neg, valu.neg);
  word.put(Field::Abs, valu.abs);
  word.put(Field::Opsel, high_halves(instruction));
  word.put(Field::Omod, static_cast<unsigned>(valu.omod));
  word.put(Field::Clamp, valu.clamp);
  word.put(Field::WaitExp, valu.wait_exp);
  word.append();
}

void Encoder::encode_vopd() {
  const Instruction& instruction = *instruction_;
  const auto x = instruction.operands().first(vopd_x_operand_count(instruction));
  const auto y = instruction.operands().subspan(x.size());
  const unsigned x_result = vgpr(instruction.definition(0).reg());
  const unsigned y_result = vgpr(instruction.definition(1).reg());
  if (x_result % 2 == y_result % 2) fail("one result of VOPD must be even and the other odd");

  Word word(*this, Encoding::Vopd);
  word.put(Field::Opcode, number());
  word.put(Field::Destination, x_result);
  word.put(Field::Source0, code(x[0]));
  if (x.size() > 1) word.put(Field::Source1, vgpr(x[1]));
  word.put(Field::OpcodeY, number_of(instruction.valu().opcode_y));
  word.put(Field::DestinationY, y_result / 2);
  word.put(Field::Source0Y, code(y[0]));
  if (y.size() > 1) word.put(Field::Source1Y, vgpr(y[1]));
  word.append();
  append_literal();
}

/// The operands are the barycentric coordinate (or which parameter to move), m0, and the first step's result.
void Encoder::encode_vintrp() {
  const Instruction& instruction = *instruction_;
  const AttributeFields& attribute = instruction.attribute();
  const Operand source = instruction.operand(0);
  const bool is_long = is_vop3_interpolation(instruction, target_);
  Word word(*this, is_long ? Encoding::Vop3Vintrp : Encoding::Vintrp);
  word.put(Field::Opcode, number());
  word.put(Field::Destination, vgpr(instruction.definition().reg()));
  word.put(Field::Attribute, attribute.attribute);
  word.put(Field::Channel, attribute.channel);
  word.put(Field::High, attribute.high);
  if (is_long) {
    word.put(Field::Source0, code(source));
    if (instruction.operands().size() > 2) word.put(Field::Source2, code(instruction.operand(2)));
    if (instruction.is(Opcode::v_interp_p2_hi_f16)) word.put(Field::Opsel, ValuFields::opsel_destination);
  } else if (instruction.is(Opcode::v_interp_mov_f32)) {
    word.put(Field::Source0, source.bits(), 0, 2);
  } else {
    word.put(Field::Source0, vgpr(source));
  }
  word.append();
}

}  // namespace aco
