#include "compiler/opt/peephole/canonical.h"

#include <algorithm>
#include <bit>

namespace aco::opt {
namespace {

using enum Opcode;

Source number(uint32_t value) { return {Operand::constant(value)}; }

std::optional<Expression> field_as_shift(const Instruction& instruction) {
  const Source value{instruction.operand(0)};
  const Definition result = instruction.definition();
  if (result.bytes() != 4) return std::nullopt;
  const unsigned bits = instruction.operand(2).bits();
  const unsigned offset = instruction.operand(1).bits() * bits;
  const bool is_top = offset + bits == 32;
  const bool is_vector = result.is_vgpr();
  const auto shift = [&](Opcode vector, Opcode scalar) {
    return is_vector ? Expression(vector, {number(offset), value}) : Expression(scalar, {value, number(offset)});
  };
  const bool is_signed = instruction.is(p_extract) && instruction.operand(3).bits() != 0;
  if (offset == 0 && !is_signed) return Expression(is_vector ? v_and_b32 : s_and_b32, {number(low_bits(bits)), value});
  if (instruction.is(p_insert)) return is_top ? std::optional(shift(v_lshlrev_b32, s_lshl_b32)) : std::nullopt;
  if (is_top) return is_signed ? shift(v_ashrrev_i32, s_ashr_i32) : shift(v_lshrrev_b32, s_lshr_b32);
  if (is_vector) return Expression(is_signed ? v_bfe_i32 : v_bfe_u32, {value, number(offset), number(bits)});
  return Expression(is_signed ? s_bfe_i32 : s_bfe_u32, {value, number(bits << 16 | offset)});
}

unsigned zeros_above(uint64_t highest) { return highest >> 32 ? 0 : std::countl_zero(static_cast<uint32_t>(highest)); }
uint64_t highest_with(unsigned zeros) { return low_bits(32 - zeros); }

unsigned leading_zeros_of(const Facts& facts, const Expression& expression, unsigned depth) {
  const auto zeros = [&](size_t i) {
    return expression[i].is_plain() ? leading_zeros(facts, expression[i].operand, depth) : 0;
  };
  const auto highest = [&](size_t i) { return highest_with(zeros(i)); };
  const auto amount = [&](size_t i, unsigned otherwise) -> unsigned {
    const std::optional<uint64_t> bits = facts.constant_of(expression[i].operand);
    return bits ? *bits & 31 : otherwise;
  };
  const auto shifted_left = [&](size_t value, size_t by) { return zeros_above(highest(value) << amount(by, 31)); };
  switch (expression.opcode) {
  case v_and_b32:
  case s_and_b32:
  case v_min_u32:
  case s_min_u32: return std::max(zeros(0), zeros(1));
  case v_or_b32:
  case s_or_b32:
  case v_xor_b32:
  case v_max_u32:
  case v_cndmask_b32:
  case s_cselect_b32: return std::min(zeros(0), zeros(1));
  case v_lshrrev_b32: return std::min(zeros(1) + amount(0, 0), 32U);
  case s_lshr_b32: return std::min(zeros(0) + amount(1, 0), 32U);
  case v_lshlrev_b32: return shifted_left(1, 0);
  case s_lshl_b32: return shifted_left(0, 1);
  case v_bfe_u32: return 32 - amount(2, 31);
  case s_bfe_u32: {
    const std::optional<uint64_t> field = facts.constant_of(expression[1].operand);
    return field ? 32 - std::min<unsigned>(*field >> 16 & 0x7f, 32) : 0;
  }
  case v_add_u32:
  case s_add_u32: return zeros_above(highest(0) + highest(1));
  case v_mul_u32_u24:
  case v_mul_lo_u32:
  case s_mul_i32: return zeros_above(highest(0) * highest(1));
  case v_bcnt_u32_b32:
  case v_mbcnt_lo_u32_b32:
  case v_mbcnt_hi_u32_b32:
  case v_mbcnt_hi_u32_b32_e64: return zeros_above(highest(1) + 32);
  case s_bcnt1_i32_b32:
  case s_bcnt1_i32_b64: return zeros_above(64);
  default: return 0;
  }
}

}  // namespace

Opcode canonical_opcode(const Instruction& instruction) {
  if (!is_field(instruction)) return canonical_opcode(instruction.opcode());
  const std::optional<Expression> shift = field_as_shift(instruction);
  return shift ? shift->opcode : instruction.opcode();
}

std::optional<Expression> canonical_expression(const Facts& facts, const Instruction& instruction) {
  if (is_field(instruction)) return field_as_shift(instruction);
  std::optional<Expression> expression = expression_of(instruction);
  if (!expression) return expression;
  if (!facts.has_one_float_mode() &&
      (is_float(expression->type_of(0)) || is_float(instruction.info().definitions()[0].type)))
    return std::nullopt;
  const Opcode opcode = canonical_opcode(instruction.opcode());
  if (opcode == instruction.opcode()) return expression;

  Expression& plain = *expression;
  switch (instruction.opcode()) {
  case v_subrev_f32:
  case v_subrev_f16: plain[0].neg ^= true; break;
  case v_sub_f32:
  case v_sub_f16: plain[1].neg ^= true; break;
  case v_subrev_u32:
  case v_subrev_co_u32:
  case v_subrev_co_u32_e64:
  case v_lshl_b32:
  case v_lshr_b32:
  case v_ashr_i32: std::swap(plain[0], plain[1]); break;
  default: break;
  }
  plain.opcode = opcode;
  return expression;
}

unsigned leading_zeros(const Facts& facts, Operand operand, unsigned depth) {
  if (operand.bytes() != 4) return 0;
  if (const std::optional<uint64_t> bits = facts.constant_of(operand)) return zeros_above(*bits);
  const unsigned promised = operand.has(OperandFlag::Is16Bit) ? 16 : operand.has(OperandFlag::Is24Bit) ? 8 : 0;
  const Instruction* definer = facts.definer_of(operand);
  if (!definer || depth == 0) return promised;
  if (definer->definition().temp() != operand.temp()) {
    const bool is_flag =
        definer->is_salu() && definer->definitions().size() > 1 && definer->definition(1).temp() == operand.temp();
    return is_flag ? 31 : promised;
  }
  switch (definer->opcode()) {
  case ds_read_u8:
  case buffer_load_ubyte:
  case global_load_ubyte: return 24;
  case ds_read_u16:
  case buffer_load_ushort:
  case global_load_ushort: return 16;
  case p_as_uniform:
  case p_parallelcopy: return std::max(promised, leading_zeros(facts, definer->operand(0), depth - 1));
  default: break;
  }
  const std::optional<Expression> expression = canonical_expression(facts, *definer);
  return std::max(promised, expression && !expression->clamp ? leading_zeros_of(facts, *expression, depth - 1) : 0);
}

bool is_exact_sum(const Facts& facts, Operand sum) {
  const Instruction& addition = *facts.definer_of(sum);
  return addition.definition().has(DefinitionFlag::NoUnsignedWrap) ||
         (leading_zeros(facts, addition.operand(0)) && leading_zeros(facts, addition.operand(1)));
}

}  // namespace aco::opt
