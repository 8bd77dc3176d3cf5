// Scalar instructions that work on lane masks.
#pragma once

#include "compiler/ir/instruction.h"
#include "compiler/ir/opcode_set.h"

namespace aco::opt {

/// Each bit of the result follows from the same bit of the operands, and scc says whether any is set.
inline bool is_bitwise(Opcode opcode) {
  using enum Opcode;
  static constexpr OpcodeSet opcodes{s_and_b32,   s_and_b64,   s_or_b32,   s_or_b64,   s_xor_b32,  s_xor_b64,
                                     s_andn2_b32, s_andn2_b64, s_orn2_b32, s_orn2_b64, s_nand_b32, s_nand_b64,
                                     s_nor_b32,   s_nor_b64,   s_xnor_b32, s_xnor_b64, s_not_b32,  s_not_b64};
  return opcodes.contains(opcode);
}
inline bool is_bitwise(const Instruction& instruction) { return is_bitwise(instruction.opcode()); }

/// The opcode that does to values of 0 and 1 what this one does to masks, or none.
constexpr Opcode narrow_form(Opcode opcode) {
  using enum Opcode;
  switch (opcode) {
  case s_and_b32:
  case s_and_b64: return s_and_b32;
  case s_or_b32:
  case s_or_b64: return s_or_b32;
  case s_xor_b32:
  case s_xor_b64: return s_xor_b32;
  case s_andn2_b32:
  case s_andn2_b64: return s_andn2_b32;
  default: return none;
  }
}

inline bool is_scalar_select(const Instruction& instruction) {
  return instruction.is(Opcode::s_cselect_b32) || instruction.is(Opcode::s_cselect_b64);
}

inline bool is_mask_logic(const Instruction& instruction) {
  return is_bitwise(instruction) || is_scalar_select(instruction);
}

inline bool is_exec(Operand operand, const Target& target) {
  return !operand.is_temp() && operand.reg() == reg::exec && operand.bytes() == target.lane_mask_bytes();
}

/// The other operand, if the instruction ands it with exec.
inline const Operand* anded_with_exec(const Instruction& instruction, const Target& target) {
  if (!instruction.is(for_lane_mask(target, Opcode::s_and_b64, Opcode::s_and_b32))) return nullptr;
  return is_exec(instruction.operand(1), target)   ? &instruction.operand(0)
         : is_exec(instruction.operand(0), target) ? &instruction.operand(1)
                                                   : nullptr;
}

}  // namespace aco::opt
