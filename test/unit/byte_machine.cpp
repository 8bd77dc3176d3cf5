#include "test/unit/byte_machine.h"

#include <bit>

#include <gtest/gtest.h>

namespace aco::test {
namespace {

uint64_t reversed(uint64_t value, unsigned bits) {
  uint64_t result = 0;
  for (unsigned i = 0; i < bits; ++i)
    result |= (value >> i & 1) << (bits - 1 - i);
  return result;
}

uint64_t field(uint64_t value, uint64_t offset, uint64_t bits, bool is_signed) {
  return is_signed ? sign_extend(value >> offset, bits) : value >> offset & low_bits(bits);
}

uint64_t doubled_bits(uint64_t value) {
  uint64_t result = 0;
  for (unsigned i = 0; i < 64; ++i)
    result |= (value >> i / 2 & 1) << i;
  return result;
}

uint64_t permuted(uint64_t bytes, uint64_t selectors) {
  uint64_t result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const uint64_t selector = selectors >> 8 * i & 0xff;
    EXPECT_TRUE(selector < 8 || selector >= 12) << "the selectors of signs are not modelled";
    result |= (selector < 8 ? bytes >> 8 * selector & 0xff : selector == 12 ? 0 : 0xff) << 8 * i;
  }
  return result;
}

bool is_half(Slot slot) { return slot.type == ValueType::I16 || slot.type == ValueType::F16; }

}  // namespace

ByteMachine::ByteMachine(std::mt19937_64& random) {
  for (auto& reg : registers_) {
    const uint64_t bits = random();
    for (unsigned lane = 0; lane < lanes; ++lane)
      reg[lane] = static_cast<uint32_t>(bits * (2 * lane + 1) >> 16 * lane);
  }
  write(reg::scc, 4, random() & 1);
  write(reg::exec, 1, (random() & ~3U) | (1 + random() % 2));
}

void ByteMachine::write(PhysReg reg, unsigned bytes, uint64_t value, unsigned lane) {
  for (unsigned i = 0; i < bytes; ++i) {
    const PhysReg at = reg.plus_bytes(static_cast<int>(i));
    uint32_t& dword = registers_[at.index()][at.is_vgpr() ? lane : 0];
    dword = (dword & ~(0xffU << 8 * at.byte())) | static_cast<uint32_t>(value >> 8 * i & 0xff) << 8 * at.byte();
  }
}

/// Whole registers, whatever part the operand names.
uint64_t ByteMachine::read(Operand operand, unsigned lane) const {
  if (operand.is_constant()) {
    EXPECT_FALSE(operand.is_literal() && operand.bytes() == 8 && operand.bits() >> 31) << "its extension is uncertain";
    return operand.bits64();
  }
  const uint64_t high = operand.bytes() == 8 ? dword(operand.reg().plus_dwords(1), lane) : 0;
  return high << 32 | dword(operand.reg(), lane);
}

void ByteMachine::execute(const Instruction& instruction) {
  switch (instruction.opcode()) {
  case Opcode::p_unit_test:
  case Opcode::s_endpgm: return;
  case Opcode::v_writelane_b32:
  case Opcode::v_writelane_b32_e64:
    return write(instruction.definition().reg(), 4, read(instruction.operand(0), 0), instruction.operand(1).bits());
  case Opcode::v_readlane_b32:
  case Opcode::v_readlane_b32_e64:
    return write(instruction.definition().reg(), 4, read(instruction.operand(0), instruction.operand(1).bits()));
  case Opcode::v_readfirstlane_b32:
    return write(instruction.definition().reg(), 4, read(instruction.operand(0), is_active(0) ? 0 : 1));
  default: break;
  }
  if (instruction.is_salu()) return execute_scalar(instruction);
  ASSERT_TRUE(instruction.is_valu()) << instruction.name();
  for (unsigned lane = 0; lane < lanes; ++lane)
    if (is_active(lane)) execute_in_lane(instruction, lane);
}

void ByteMachine::execute_scalar(const Instruction& instruction) {
  const auto source = [&](size_t i) { return i < instruction.operands().size() ? read(instruction.operand(i), 0) : 0; };
  const uint64_t a = source(0);
  const uint64_t b = source(1);
  const unsigned bits = 8 * instruction.definition().bytes();
  uint64_t result = 0;
  switch (instruction.opcode()) {
  case Opcode::s_mov_b32:
  case Opcode::s_mov_b64: result = a; break;
  case Opcode::s_movk_i32: result = sign_extend(instruction.salu().immediate, 16); break;
  case Opcode::s_brev_b32:
  case Opcode::s_brev_b64: result = reversed(a, bits); break;
  case Opcode::s_bfm_b32:
  case Opcode::s_bfm_b64: result = low_bits(a % bits) << b % bits; break;
  case Opcode::s_not_b32:
  case Opcode::s_not_b64: result = ~a; break;
  case Opcode::s_xor_b32:
  case Opcode::s_xor_b64: result = a ^ b; break;
  case Opcode::s_bitreplicate_b64_b32: result = doubled_bits(a); break;
  case Opcode::s_pack_ll_b32_b16: result = b << 16 | (a & 0xffff); break;
  case Opcode::s_cmp_lg_i32: result = a != b; break;
  case Opcode::s_lshl_b32: result = a << b; break;
  case Opcode::s_lshr_b32: result = a >> b; break;
  case Opcode::s_ashr_i32: result = sign_extend(a, 32) >> b; break;
  case Opcode::s_sext_i32_i8: result = sign_extend(a, 8); break;
  case Opcode::s_sext_i32_i16: result = sign_extend(a, 16); break;
  case Opcode::s_bfe_u32:
  case Opcode::s_bfe_i32: result = field(a, b & 31, b >> 16, instruction.is(Opcode::s_bfe_i32)); break;
  default: FAIL() << instruction.name();
  }
  write(instruction.definition().reg(), bits / 8, result);
  if (instruction.info().definitions().size() == 2) write(reg::scc, 4, (result & low_bits(bits)) != 0);
}

uint64_t ByteMachine::vector_source(const Instruction& instruction, unsigned index, unsigned lane) const {
  if (index >= instruction.operands().size()) return 0;
  const Operand operand = instruction.operand(index);
  const ValuFields& valu = instruction.valu();
  const Slot slot = instruction.info().operands()[index];
  uint64_t value = read(operand, lane);
  if (slot.type == ValueType::I16 && operand.is_constant() && !operand.is_literal())
    value = inline_constant_bits(operand.code(), 4);
  if (valu.is_sdwa()) {
    const Selection selection = valu.sdwa.sources[index];
    const unsigned offset = selection.offset + (operand.is_value() ? operand.reg().byte() : 0);
    EXPECT_EQ(offset % selection.bytes, 0U);
    return field(value, 8 * offset, 8 * selection.bytes, selection.sign_extend) & UINT32_MAX;
  }
  const unsigned opsel_bit = slot.place == Place::Tied ? 3 : index;
  return is_half(slot) ? field(value, valu.opsel >> opsel_bit & 1 ? 16 : 0, 16, false) : value;
}

/// The second result of a swap is its first source.
void ByteMachine::write_vector_result(const Instruction& instruction, unsigned index, uint64_t value, unsigned lane) {
  const Definition result = instruction.definition(index);
  const ValuFields& valu = instruction.valu();
  if (valu.is_sdwa()) {
    const Selection selection = valu.sdwa.destination;
    const PhysReg first = result.reg().plus_bytes(selection.offset);
    EXPECT_EQ(first.byte() % selection.bytes, 0U);
    if (result.bytes() == 4) write(result.reg(), 4, 0, lane);
    write(first, selection.bytes, value, lane);
  } else if (is_half(instruction.info().definitions()[index])) {
    write(result.reg().whole().plus_bytes(valu.opsel >> (index == 0 ? 3 : 0) & 1 ? 2 : 0), 2, value, lane);
  } else {
    write(result.reg().whole(), 4 * result.dwords(), value, lane);
  }
}

void ByteMachine::execute_in_lane(const Instruction& instruction, unsigned lane) {
  const uint64_t a = vector_source(instruction, 0, lane);
  const uint64_t b = vector_source(instruction, 1, lane);
  const uint64_t c = vector_source(instruction, 2, lane);
  uint64_t result = a;
  switch (instruction.opcode()) {
  case Opcode::v_mov_b32:
  case Opcode::v_mov_b16:
  case Opcode::v_cvt_u32_u16: break;
  case Opcode::v_swap_b32:
  case Opcode::v_swap_b16: write_vector_result(instruction, 1, b, lane); break;
  case Opcode::v_add_f16: EXPECT_EQ(b, 0U) << "only the addition of zero is modelled"; break;
  case Opcode::v_add_u16_e64: result = a + b; break;
  case Opcode::v_cvt_i32_i16: result = sign_extend(a, 16); break;
  case Opcode::v_not_b32: result = ~a; break;
  case Opcode::v_bfrev_b32: result = reversed(a, 32); break;
  case Opcode::v_and_b32: result = a & b; break;
  case Opcode::v_or_b32: result = a | b; break;
  case Opcode::v_xor_b32:
  case Opcode::v_xor_b16: result = a ^ b; break;
  case Opcode::v_mul_u32_u24: result = (a & 0xffffff) * (b & 0xffffff); break;
  case Opcode::v_lshlrev_b32: result = b << a; break;
  case Opcode::v_lshrrev_b32:
  case Opcode::v_lshrrev_b64: result = b >> a; break;
  case Opcode::v_ashrrev_i32: result = sign_extend(b, 32) >> a; break;
  case Opcode::v_ashrrev_i16_e64: result = sign_extend(b, 16) >> a; break;
  case Opcode::v_bfe_u32:
  case Opcode::v_bfe_i32: result = field(a, b, c, instruction.is(Opcode::v_bfe_i32)); break;
  case Opcode::v_alignbyte_b32: result = (a << 32 | b) >> 8 * (c & 3); break;
  case Opcode::v_perm_b32: result = permuted(a << 32 | b, c); break;
  case Opcode::v_pack_b32_f16: result = b << 16 | a; break;
  case Opcode::v_cvt_pk_u8_f32:
    result = (c & ~(0xffU << 8 * b)) | static_cast<uint64_t>(std::bit_cast<float>(static_cast<uint32_t>(a))) << 8 * b;
    break;
  default: FAIL() << instruction.name();
  }
  write_vector_result(instruction, 0, result, lane);
}

}  // namespace aco::test
