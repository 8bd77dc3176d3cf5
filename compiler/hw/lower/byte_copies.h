#pragma once

#include <cstdint>
#include <span>

#include "compiler/hw/lower/byte_moves.h"

namespace aco {

/// Orders simultaneous copies into single bytes of VGPRs.
///
/// It prefers to finish a register in one go, which is possible once no other register waits to read it. Failing
/// that, it writes some bytes that nothing waits to read. If there are none, the rest is a permutation, and it swaps.
class ByteCopies {
public:
  ByteCopies(Builder& builder, FreeRegisters& free, Arena& scratch)
      : builder_(builder), free_(free), scratch_(scratch), pending_(scratch) {}

  void add(PhysReg to, ByteSource from);
  /// Emits and forgets all that was added.
  void emit();

private:
  struct Destination {
    PhysReg vgpr;
    ByteSources sources;
  };

  bool finish_registers();
  bool write_unread_bytes();
  void swap_once();
  void retire(ByteSource& source);
  uint16_t& readers(PhysReg byte) { return readers_[byte.address()]; }

  Builder& builder_;
  FreeRegisters& free_;
  Arena& scratch_;
  ArenaVector<Destination> pending_;
  /// For each byte of the register file, how many pending bytes come from it.
  std::span<uint16_t> readers_;
};

}  // namespace aco
