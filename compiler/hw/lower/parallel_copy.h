#pragma once

#include <cstdint>

#include "compiler/hw/lower/byte_copies.h"
#include "compiler/hw/lower/dword_copies.h"

namespace aco {

/// Turns copies that all read before any writes into a sequence of machine instructions.
///
/// VGPRs are written first, in the lanes that were active before the copy, while every scalar source is intact.
/// Linear VGPRs are then copied once more with exec inverted. Scalar registers, scc and exec among them, come last.
/// No byte outside the destinations changes, except in registers that are dead.
class ParallelCopy {
public:
  ParallelCopy(Builder& builder, FreeRegisters& free, PassContext& context);

  /// `to` takes the bytes of `from` that start at `offset`. An undefined source leaves it as it is.
  void add(Definition to, Operand from, unsigned offset = 0);
  /// Emits and forgets all that was added.
  void emit() {
    if (!copies_.empty()) emit_all();
    copies_.clear();
    scalar_reads_ = scalar_writes_ = {};
  }

private:
  struct Copy {
    PhysReg to;
    PhysReg from;  ///< No register for a constant.
    uint16_t bytes;
    bool is_linear;
    uint64_t constant;

    bool is_whole() const { return (to.byte() | bytes % 4) == 0 && (!from || from.byte() == 0); }
    uint64_t constant_from(unsigned offset) const { return offset < 8 ? constant >> 8 * offset : 0; }
  };

  bool check(const Copy& copy);
  bool try_single_move(const Copy& copy);
  void emit_all();
  void emit_vector(bool has_parts);
  void emit_inactive_lanes();
  void emit_scalar();
  void add_dwords(const Copy& copy);
  void invert_exec();

  Builder& builder_;
  FreeRegisters& free_;
  Diagnostics& diagnostics_;
  ArenaVector<Copy> copies_;
  ScalarSet scalar_reads_;
  ScalarSet scalar_writes_;
  ByteCopies bytes_;
  DwordCopies dwords_;
};

}  // namespace aco
