// Instructions in the one spelling that rules are written for, and what follows about the ranges of their results.
#pragma once

#include "compiler/opt/peephole/editor.h"

namespace aco::opt {

/// The opcode of `canonical_expression`, for a machine instruction. Its carry, if it has one, may mean something else.
constexpr Opcode canonical_opcode(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
  case v_sub_f32:
  case v_subrev_f32: return v_add_f32;
  case v_sub_f16:
  case v_subrev_f16: return v_add_f16;
  case v_add_co_u32:
  case v_add_co_u32_e64: return v_add_u32;
  case v_subrev_u32:
  case v_sub_co_u32:
  case v_sub_co_u32_e64:
  case v_subrev_co_u32:
  case v_subrev_co_u32_e64: return v_sub_u32;
  case v_lshl_b32: return v_lshlrev_b32;
  case v_lshr_b32: return v_lshrrev_b32;
  case v_ashr_i32: return v_ashrrev_i32;
  case s_add_i32: return s_add_u32;
  case s_sub_i32: return s_sub_u32;
  case s_cmp_eq_i32: return s_cmp_eq_u32;
  case s_cmp_lg_i32: return s_cmp_lg_u32;
  case v_cmp_eq_i32: return v_cmp_eq_u32;
  case v_cmp_lg_i32: return v_cmp_lg_u32;
  default: return opcode;
  }
}

inline bool is_field(const Instruction& instruction) {
  return instruction.is(Opcode::p_extract) || instruction.is(Opcode::p_insert);
}
/// Likewise for any instruction, p_extract and p_insert included.
Opcode canonical_opcode(const Instruction& instruction);

/// An instruction as rules see it, where that differs from what it is: a difference is a sum, a carry is ignored,
/// and p_extract and p_insert are shifts and masks.
std::optional<Expression> canonical_expression(const Facts& facts, const Instruction& instruction);

/// How many of the upper bits of a 32-bit operand are known to be zero.
unsigned leading_zeros(const Facts& facts, Operand operand, unsigned depth = 3);

/// Whether adding up an operand that is a sum of two cannot have wrapped.
bool is_exact_sum(const Facts& facts, Operand sum);

}  // namespace aco::opt
