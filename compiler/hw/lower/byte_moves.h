// The instructions that write some bytes of a VGPR and keep the others, for each generation.
//
//   gfx6-7     Nothing writes less than a dword. Rotations with v_alignbyte bring the bytes to where a mask or a
//              funnel shift replaces them.
//   gfx8-10.3  SDWA selects a byte or an aligned half on either side. gfx8's takes only VGPRs.
//   gfx10+     v_perm_b32 with a literal selector picks any bytes from two registers.
//   gfx11+     16-bit instructions name either half.
#pragma once

#include <array>
#include <cstdint>

#include "compiler/hw/lower/free_registers.h"
#include "compiler/ir/builder.h"

namespace aco {

/// Where one byte gets its value: from a byte of a register or from a constant. By default it keeps its own.
class ByteSource {
public:
  constexpr ByteSource() = default;
  constexpr explicit ByteSource(PhysReg byte) : bits_(static_cast<uint16_t>(byte.address())) {}
  static constexpr ByteSource constant(uint8_t value) {
    ByteSource source;
    source.bits_ = first_constant + value;
    return source;
  }

  constexpr bool is_kept() const { return bits_ == kept; }
  constexpr bool is_register() const { return bits_ < first_constant; }
  constexpr bool is_constant() const { return !is_kept() && !is_register(); }
  constexpr bool is_in(PhysReg reg) const { return bits_ / 4U == reg.index(); }
  constexpr PhysReg reg() const { return PhysReg(0, bits_); }
  constexpr uint8_t value() const { return static_cast<uint8_t>(bits_); }
  constexpr bool operator==(const ByteSource&) const = default;

private:
  static constexpr uint16_t first_constant = 0x1000;
  static constexpr uint16_t kept = 0xffff;
  uint16_t bits_ = kept;
};

/// For the four bytes of a VGPR.
using ByteSources = std::array<ByteSource, 4>;

/// Byte `offset`, modulo four, becomes the lowest.
void rotate_bytes(Builder& builder, PhysReg vgpr, unsigned offset);

/// Writes `vgpr` if there is a short way that reads all the sources first, so that they may be any bytes of its own.
bool try_assemble(Builder& builder, FreeRegisters& free, PhysReg vgpr, ByteSources sources);

/// Writes `vgpr`. No source may be among the bytes that change.
void write_bytes(Builder& builder, FreeRegisters& free, PhysReg vgpr, ByteSources sources);

/// Exchanges a byte, an aligned half or a dword of a VGPR with another.
void swap_bytes(Builder& builder, FreeRegisters& free, PhysReg a, PhysReg b, unsigned bytes);

/// Copies fewer than four bytes of one register to `to`, and clears the rest of that VGPR.
void move_field(Builder& builder, PhysReg to, PhysReg from, unsigned bytes);

/// Extends the sign of fewer than four bytes of one register to fill `vgpr`.
void sign_extend_field(Builder& builder, PhysReg vgpr, PhysReg from, unsigned bytes);

/// Extends the sign of the byte at `from` to fill the aligned half at `to`.
void sign_extend_byte(Builder& builder, FreeRegisters& free, PhysReg to, PhysReg from);

}  // namespace aco
