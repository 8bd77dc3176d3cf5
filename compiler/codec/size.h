// Which encoding an instruction gets, and how long it is.
#pragma once

#include <cstdint>
#include <span>

#include "compiler/ir/program.h"

namespace aco {

/// Whether a VALU instruction takes the VOP3 encoding: it has no other, or the short one cannot hold it.
bool uses_vop3(const Instruction& instruction, const Target& target);

/// How many dwords of an image instruction hold non-sequential addresses.
unsigned nsa_dwords(const Instruction& instruction, const Target& target);

/// The length of an instruction of the hardware form, with its literal.
unsigned encoded_dwords(const Instruction& instruction, const Target& target);

}  // namespace aco
