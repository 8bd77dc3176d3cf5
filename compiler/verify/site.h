// An instruction as the wait and hazard rules see it.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/ir/wait_counts.h"
#include "compiler/verify/verify.h"

namespace aco::verify {

/// Whole registers, by their indices.
using Registers = BitSet<PhysReg::count>;

struct Site {
  Site(const Program& program, const Instruction& instruction, Author author);

  const Program& program;
  const Target& target;
  const Instruction& instruction;

  /// Without `null`. A branch reads its condition; exec as the mask of active lanes is left out.
  Registers reads;
  Registers writes;
  /// Includes VINTRP.
  bool is_valu;
  /// A flat access whose address may lie in LDS. Any other is ordinary VMEM.
  bool is_generic_access;
  /// The wait states that it supplies: none if it encodes to nothing.
  unsigned wait_states;
  /// What it waits for before it issues.
  WaitCounts waits;
  /// The fields of `s_waitcnt_depctr` that it states or implies, and those that it implies according to Mesa.
  uint16_t depctr = depctr::no_wait;
  uint16_t depctr_for_mesa = depctr::no_wait;

  Format format() const { return instruction.format(); }
  bool is(Opcode opcode) const { return instruction.is(opcode); }
  bool is_salu() const { return instruction.is_salu(); }
  bool is_smem() const { return format() == Format::Smem; }
  bool is_vmem() const { return instruction.is_vmem(); }
  bool is_ds() const { return format() == Format::Ds; }
  bool is_export() const { return format() == Format::Export; }
  bool has(MemoryFlag flag) const { return instruction.is_memory() && instruction.memory().has(flag); }
  bool writes_memory() const { return instruction.has(Trait::Store) || instruction.has(Trait::Atomic); }
  bool awaits(DepctrField field) const { return field.read(depctr) == 0; }
  bool drains(Counter counter) const { return waits[counter] == 0; }

  /// The registers of one operand; none if it is absent or a constant.
  Registers operand(size_t index) const;
  /// The VGPRs that a VMEM store or atomic sends to memory.
  Registers stored_data() const;
  /// exec or vcc, as wide as the wave.
  Registers lane_mask(PhysReg first) const;
};

constexpr Registers registers_from(PhysReg first, unsigned count) {
  Registers set;
  set.set(first.index(), count);
  return set;
}

namespace registers {
inline constexpr Registers vgprs = registers_from(PhysReg::vgpr(0), PhysReg::count - PhysReg::first_vgpr);
/// With vcc.
inline constexpr Registers sgprs = registers_from(PhysReg::sgpr(0), reg::vcc_hi.index() + 1);
/// With m0 and exec too, but not scc.
inline constexpr Registers scalars = registers_from(PhysReg::sgpr(0), reg::exec_hi.index() + 1);
inline constexpr Registers vcc = registers_from(reg::vcc, 2);
inline constexpr Registers exec = registers_from(reg::exec, 2);
inline constexpr Registers m0 = registers_from(reg::m0, 1);
}  // namespace registers

inline bool overlap(const Registers& a, const Registers& b) { return (a & b).any(); }

}  // namespace aco::verify
