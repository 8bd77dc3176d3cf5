#include "compiler/hw/lower/lanes/accumulator.h"

#include <utility>

namespace aco {
namespace {

using Shape = LaneOperation::Shape;

Instruction& with_dpp(Instruction& instruction, std::optional<Dpp16Fields> dpp) {
  if (dpp) instruction.valu().set_dpp16(*dpp);
  return instruction;
}

/// Makes an instruction write only the bytes of `result`.
void narrow_by_sdwa(Instruction& instruction, Definition result) {
  instruction.definition() = {result.reg(), result.reg_class()};
  instruction.valu().set_sdwa({{Selection::dword(), Selection::dword()}, Selection::part(0, result.bytes())});
}

bool is_aligned_part(Definition result) { return result.bytes() <= 2 && result.reg().byte() % result.bytes() == 0; }

}  // namespace

Accumulator::Accumulator(LaneBuilder& lanes, Provisions& provisions, const Instruction& instruction,
                         LaneOperation operation)
    : lanes_(lanes),
      provisions_(provisions),
      instruction_(instruction),
      operation_(operation),
      bytes_(instruction.reduction().bits / 8),
      dwords_(divide_rounding_up(bytes_, 4)),
      saved_exec_(instruction.definition(1).reg()),
      value_(provisions.linear_vgprs(1, dwords_, "the running value")) {}

PhysReg Accumulator::spare() {
  if (!spare_) spare_ = provisions_.linear_vgprs(2, dwords_, "a second value");
  return spare_;
}

PhysReg Accumulator::scalar_temporary() { return provisions_.sgpr_result(2, dwords_, "a value that crosses the wave"); }

void Accumulator::take_spare() {
  spare();
  std::swap(value_, spare_);
}

void Accumulator::load() {
  const PhysReg source = provisions_.vgpr_operand(0, bytes_, "its source");
  const unsigned shift = 8 * source.byte();
  lanes_.save_exec_and_enable_all(saved_exec_);

  for (unsigned i = 0; i < dwords_; ++i) {
    const PhysReg part = value_.plus_dwords(i);
    Operand identity = Operand::constant(operation_.identity_dword(i) << shift);
    if (identity.is_literal() && !lanes_.target().has(Feature::Vop3Literal)) {
      lanes_.move(part, identity);
      identity = operand_at(part);
    }
    lanes_.select(part, identity, operand_at(source.whole().plus_dwords(i)), lanes_.mask_operand(saved_exec_));
  }
  if (shift != 0 || operation_.needs_extension)
    lanes_.emit(operation_.is_signed ? Opcode::v_bfe_i32 : Opcode::v_bfe_u32, {result_at(value_)},
                {operand_at(value_), Operand::constant(shift), Operand::constant(8 * bytes_)});
}

// ---- Arithmetic ----

bool Accumulator::combines_through_dpp() const {
  if (operation_.shape == Shape::Carry) return lanes_.target().has(Feature::Dpp16);
  return accepts_dpp(operation_.opcode, lanes_.target());
}

Instruction& Accumulator::combine(PhysReg to, PhysReg other, std::optional<Dpp16Fields> dpp) {
  const Opcode opcode = operation_.opcode;
  switch (operation_.shape) {
  case Shape::Carry: return add_wide(to, other, dpp);
  case Shape::Select: return select_wide(to, other);
  case Shape::Product: return multiply_wide(to, other);
  case Shape::PerDword:
    with_dpp(emit(opcode, to, operand_at(other), operand_at(value_)), dpp);
    return with_dpp(
        emit(opcode, to.plus_dwords(1), operand_at(other.plus_dwords(1)), operand_at(value_.plus_dwords(1))), dpp);
  case Shape::Single: break;
  }
  return with_dpp(emit(opcode, to, operand_at(other, dwords_), operand_at(value_, dwords_)), dpp);
}

/// An instruction whose result is as large as its sources, and whose carry, if it has one, goes to vcc.
Instruction& Accumulator::emit(Opcode opcode, PhysReg to, Operand first, Operand second) {
  const Definition result = result_at(to, second.dwords());
  if (info_of(opcode).definitions().size() == 1) return lanes_.emit(opcode, {result}, {first, second});
  provisions_.require_vcc();
  return lanes_.emit(opcode, {result, lanes_.mask_result(reg::vcc)}, {first, second});
}

Instruction& Accumulator::add_wide(PhysReg to, PhysReg other, std::optional<Dpp16Fields> dpp) {
  if (dpp && !accepts_dpp(operation_.opcode, lanes_.target())) {
    // Lanes with no source add zero, and so have no carry for the upper half, which skips them.
    Dpp16Fields zero_filling = *dpp;
    zero_filling.bound_ctrl = true;
    lanes_.move(spare(), other, zero_filling);
    emit(operation_.opcode, to, operand_at(spare()), operand_at(value_));
  } else {
    with_dpp(emit(operation_.opcode, to, operand_at(other), operand_at(value_)), dpp);
  }
  return with_dpp(lanes_.emit(Opcode::v_addc_co_u32, {result_at(to.plus_dwords(1)), lanes_.mask_result(reg::vcc)},
                              {beside_vcc(other, 1), operand_at(value_.plus_dwords(1)), lanes_.mask_operand(reg::vcc)}),
                  dpp);
}

Instruction& Accumulator::select_wide(PhysReg to, PhysReg other) {
  provisions_.require_vcc();
  lanes_.emit(operation_.opcode, {lanes_.mask_result(reg::vcc)}, {operand_at(other, 2), operand_at(value_, 2)});
  const Operand keeps_value = lanes_.mask_operand(reg::vcc);
  lanes_.select(to, beside_vcc(other, 0), operand_at(value_), keeps_value);
  return lanes_.select(to.plus_dwords(1), beside_vcc(other, 1), operand_at(value_.plus_dwords(1)), keeps_value);
}

/// Both upper halves are dead after their one product, and hold the partial sums. The lower halves survive.
Instruction& Accumulator::multiply_wide(PhysReg to, PhysReg other) {
  const Opcode add = lanes_.available(Opcode::v_add_u32, Opcode::v_add_co_u32);
  const PhysReg sum = value_.plus_dwords(1);
  const PhysReg term = spare().plus_dwords(1);
  emit(Opcode::v_mul_lo_u32, term, operand_at(other.plus_dwords(1)), operand_at(value_));
  emit(Opcode::v_mul_lo_u32, sum, operand_at(other), operand_at(sum));
  emit(add, sum, operand_at(term), operand_at(sum));
  emit(Opcode::v_mul_hi_u32, term, operand_at(other), operand_at(value_));
  emit(add, to.plus_dwords(1), operand_at(term), operand_at(sum));
  return emit(Opcode::v_mul_lo_u32, to, operand_at(other), operand_at(value_));
}

/// A dword of `other` for an instruction that also reads vcc, which may fill the constant bus.
Operand Accumulator::beside_vcc(PhysReg other, unsigned dword) {
  const Operand part = operand_at(other.plus_dwords(dword));
  if (other.is_vgpr() || lanes_.target().has(Feature::WideConstantBus)) return part;
  return Operand(lanes_.move(spare().plus_dwords(dword), part).definition());
}

// ---- The result ----

void Accumulator::store() {
  const Definition result = instruction_.definition();
  if (result.bytes() < 4) return store_part(result);
  for (unsigned i = 0; i < dwords_; ++i)
    lanes_.move(result.reg().plus_dwords(i), operand_at(value_.plus_dwords(i)));
}

void Accumulator::combine_and_store(PhysReg other) {
  const Definition result = instruction_.definition();
  if (result.bytes() >= 4) {
    combine(result.reg(), other);
    return;
  }
  const Target& target = lanes_.target();
  Instruction& last = combine(value_, other);
  const unsigned written = bytes_of(last.info().definitions().front().type, target);
  if (is_aligned_part(result) && target.has(Feature::Sdwa) && last.has(Trait::Sdwa) && other.is_vgpr())
    narrow_by_sdwa(last, result);
  else if (is_aligned_part(result) && target.has(Feature::True16) && written == result.bytes())
    last.definition() = {result.reg(), result.reg_class()};
  else
    store_part(result);
}

void Accumulator::store_part(Definition result) {
  const Target& target = lanes_.target();
  const PhysReg whole = result.reg().whole();
  const unsigned shift = 8 * result.reg().byte();
  const auto mask = static_cast<uint32_t>(low_bits(8 * result.bytes()) << shift);

  if (is_aligned_part(result) && target.has(Feature::Sdwa)) {
    narrow_by_sdwa(lanes_.move(whole, operand_at(value_)), result);
  } else if (is_aligned_part(result) && result.bytes() == 2 && is_available(Opcode::v_mov_b16, target.chip())) {
    lanes_.emit(Opcode::v_mov_b16, {{result.reg(), rc::v2b}}, {{value_, rc::v2b}});
  } else {
    if (shift != 0) emit(Opcode::v_lshlrev_b32, value_, Operand::constant(shift), operand_at(value_));
    Operand taken = Operand::constant(mask);
    if (!target.has(Feature::Vop3Literal))  // Exec is back in its place, so the copy of it is free.
      taken = Operand(lanes_.emit(Opcode::s_mov_b32, {result_at(saved_exec_)}, {taken}).definition());
    lanes_.emit(Opcode::v_bfi_b32, {result_at(whole)}, {taken, operand_at(value_), operand_at(whole)});
  }
}

}  // namespace aco
