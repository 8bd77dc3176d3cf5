// What the hardware demands of an instruction's operands and registers. The verifier enforces these rules, and a pass
// that forms instructions or picks registers asks the same questions.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "compiler/ir/instruction.h"

namespace aco {

// ---- Operands ----

/// How many distinct scalar registers and literals a VALU instruction may read.
unsigned constant_bus_limit(Opcode opcode, const Target& target);
/// How many of them `operands` hold, as the sources of `opcode`.
unsigned constant_bus_reads(Opcode opcode, std::span<const Operand> operands);

/// Whether `opsel` can pick the upper half for this operand or result of a VALU opcode outside VOP3P.
bool supports_opsel(Opcode opcode, Slot slot, const Target& target);

/// The byte offsets that a memory instruction can hold.
struct OffsetRange {
  int64_t lowest = 0;
  int64_t highest = 0;
  unsigned multiple = 1;

  constexpr bool contains(int64_t offset) const {
    return lowest <= offset && offset <= highest && offset % multiple == 0;
  }
};
OffsetRange offset_range(Format format, const Target& target);

/// How many of an image instruction's addresses may lie apart from each other; 1 where there is no NSA encoding.
unsigned separate_address_limit(Opcode opcode, const Target& target);

/// gfx12's ray intersections with eight boxes at a time, which have wider addresses and results.
constexpr bool tests_node_pair(Opcode opcode) {
  return opcode == Opcode::image_bvh_dual_intersect_ray || opcode == Opcode::image_bvh8_intersect_ray;
}

/// How many VGPRs an image instruction moves, with the status that tfe or lwe adds to a load.
unsigned image_data_dwords(const Instruction& instruction, const Target& target);

// ---- Registers ----

/// An SGPR tuple starts at a multiple of this many registers. VGPRs are unaligned.
constexpr unsigned alignment_of(RegClass reg_class) {
  return !reg_class.is_sgpr() || reg_class.dwords() == 1 ? 1 : reg_class.dwords() == 2 ? 2 : 4;
}

/// For `tied_operand`. It is past the operands if there is none.
size_t tied_position(const Instruction& instruction);
/// The operand that must be in the registers of the first result, if any. For VOPD, that of the X half.
inline std::optional<size_t> tied_operand(const Instruction& instruction) {
  if (!instruction.has(Trait::MayTie) || instruction.definitions().empty()) return std::nullopt;
  const size_t index = tied_position(instruction);
  return index < instruction.operands().size() ? std::optional(index) : std::nullopt;
}

/// Whether the hardware may write a result before it has read an operand, so that the two cannot share a register.
bool clobbers_early(const Instruction& instruction, size_t definition, size_t operand, const Target& target);

/// Every byte that writing `definition`, a result with a register, may change. For a sub-dword result that can be
/// more than its own bytes.
RegRange written_range(const Instruction& instruction, Definition definition, const Target& target);

}  // namespace aco
