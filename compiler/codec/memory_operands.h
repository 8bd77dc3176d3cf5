// How the operands of a memory instruction in the IR map to those that the machine names. One that the instruction
// lacks is undefined.
#pragma once

#include "compiler/ir/instruction.h"

namespace aco {

/// The hardware ignores the field of an absent VGPR. With this filler, binaries equal Mesa's to the bit.
inline constexpr unsigned unused_vgpr = 0x80;

struct SmemOperands {
  Operand base;
  /// What is loaded or stored, or the constant that a probe or prefetch has in its place.
  Operand data;
  Operand constant_offset;
  Operand register_offset;
  /// It has two offsets of one kind.
  bool has_surplus_offset = false;
};

inline SmemOperands smem_operands(const Instruction& instruction) {
  const auto operands = instruction.operands();
  constexpr size_t slots_with_data = 4;
  const bool has_data = instruction.info().operands().size() == slots_with_data;
  SmemOperands named;
  if (!instruction.definitions().empty()) named.data = Operand(instruction.definition());
  for (size_t i = 0; i < operands.size(); ++i) {
    if (i == 0) {
      named.base = operands[i];
    } else if (i == 2 && has_data) {
      named.data = operands[i];
    } else if (!operands[i].is_undefined()) {
      Operand& offset = operands[i].is_constant() ? named.constant_offset : named.register_offset;
      named.has_surplus_offset |= !offset.is_undefined();
      offset = operands[i];
    }
  }
  return named;
}

struct DsOperands {
  Operand address;
  Operand data[2];
  /// How many of these three, from the first, the IR lists.
  unsigned count = 0;
};

/// These opcodes find their address elsewhere. The IR may hold its place with an undefined operand, or leave it out.
inline bool ignores_ds_address(const Instruction& instruction) {
  const auto slots = instruction.info().operands();
  return !slots.empty() && slots[0].optional;
}

inline DsOperands ds_operands(const Instruction& instruction) {
  DsOperands named;
  Operand* const fields[] = {&named.address, &named.data[0], &named.data[1]};
  for (const Operand& operand : instruction.operands())
    if (operand.reg() != reg::m0 && named.count < 3) *fields[named.count++] = operand;
  if (named.count == 1 && named.address.is_value() && ignores_ds_address(instruction)) {
    std::swap(named.address, named.data[0]);
    named.count = 2;
  }
  return named;
}

/// Whether a DS instruction accesses two places, each with an 8-bit offset of its own.
constexpr bool has_two_offsets(Opcode opcode) {
  switch (opcode) {
  case Opcode::ds_read2_b32:
  case Opcode::ds_read2_b64:
  case Opcode::ds_read2st64_b32:
  case Opcode::ds_read2st64_b64:
  case Opcode::ds_write2_b32:
  case Opcode::ds_write2_b64:
  case Opcode::ds_write2st64_b32:
  case Opcode::ds_write2st64_b64:
  case Opcode::ds_wrxchg2_rtn_b32:
  case Opcode::ds_wrxchg2_rtn_b64:
  case Opcode::ds_wrxchg2st64_rtn_b32:
  case Opcode::ds_wrxchg2st64_rtn_b64: return true;
  default: return false;
  }
}

/// A buffer or image instruction has one field for what it reads from VGPRs and for what it returns.
inline Operand vmem_data(const Instruction& instruction) {
  const size_t index = instruction.format() == Format::Mimg ? 2 : 3;
  const auto operands = instruction.operands();
  if (!instruction.definitions().empty() && !instruction.has(Trait::Atomic)) return Operand(instruction.definition());
  return index < operands.size() && operands[index].reg() != reg::m0 ? operands[index] : Operand();
}

/// Mesa's text shows `row_en` only by m0, which holds the row, as a fifth operand.
inline bool exports_row(const Instruction& instruction) {
  return instruction.exported().row_enable || instruction.operands().size() > 4;
}

}  // namespace aco
