// The shortest instructions that move, load or exchange whole registers.
#pragma once

#include <cstdint>

#include "compiler/ir/builder.h"

namespace aco {

/// One whole register, or `dwords` of them, in either bank.
constexpr RegClass whole_class(PhysReg reg, unsigned dwords) {
  return reg.is_vgpr() ? RegClass::vgpr(dwords) : RegClass::sgpr(dwords);
}
constexpr Operand read_whole(PhysReg reg, unsigned dwords = 1) { return {reg.whole(), whole_class(reg, dwords)}; }
constexpr Definition write_whole(PhysReg reg, unsigned dwords = 1) { return {reg.whole(), whole_class(reg, dwords)}; }

/// Whether `first` and the register after it can be a 64-bit operand.
constexpr bool starts_pair(PhysReg first) {
  return first.is_vgpr() || (first.index() % 2 == 0 && first != reg::m0 && first <= reg::exec);
}

/// Moves one dword from a register or a constant. scc becomes 1 for any value but zero; otherwise it is untouched.
void emit_move(Builder& builder, Definition to, Operand from);

/// Whether one instruction moves two dwords, and is no worse than two.
constexpr bool can_move_pair(const Target& target, PhysReg to, PhysReg from) {
  return starts_pair(to) && starts_pair(from) && (!to.is_vgpr() || target.has(Feature::CheapWideShifts));
}
/// It reads both before it writes.
void emit_pair_move(Builder& builder, PhysReg to, PhysReg from);
/// Loads two dwords with one instruction, if that is no worse than two.
bool try_load_pair(Builder& builder, PhysReg to, uint64_t value);

/// Exchanges two VGPRs, or one or two SGPRs with as many others. The latter clobbers scc.
void emit_swap(Builder& builder, PhysReg a, PhysReg b, unsigned dwords = 1);

void emit_write_lane(Builder& builder, PhysReg vgpr, unsigned lane, Operand value);
void emit_read_lane(Builder& builder, PhysReg sgpr, PhysReg vgpr, unsigned lane);

}  // namespace aco
