// Which encoding an instruction gets, and how long it is.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/ir/instruction.h"

namespace aco {

/// Whether a VALU instruction takes the VOP3 encoding: it has no other, or the short one cannot hold it. A value with
/// no register yet is taken to get one that the short encoding can name.
bool uses_vop3(const Instruction& instruction, const Target& target);

/// Whether a VOP1, VOP2 or VOPC instruction has operands or modifiers that only VOP3 can hold.
bool exceeds_short_encoding(const Instruction& instruction, const Target& target);

/// Whether a VINTRP instruction is one of the f16 ones, which are encoded as VOP3.
bool is_vop3_interpolation(const Instruction& instruction, const Target& target);

/// The opsel bits of a VALU instruction outside VOP3P and SDWA: those that it states, and those that follow from a
/// 16-bit source or result lying in the upper half of its register.
uint8_t high_halves(const Instruction& instruction);

/// How many of a VOPD instruction's operands belong to its first half.
size_t vopd_x_operand_count(const Instruction& instruction);

/// The word that follows an ALU instruction, if it has one. It is 0 where an address or a symbol is yet to fill it.
std::optional<uint32_t> literal_of(const Instruction& instruction);

/// How many dwords of an image instruction hold non-sequential addresses. None do on gfx12, where every image
/// instruction has room for them.
unsigned nsa_dwords(const Instruction& instruction, const Target& target);

/// The length of an instruction of the hardware form, with its literal.
unsigned encoded_dwords(const Instruction& instruction, const Target& target);

}  // namespace aco
