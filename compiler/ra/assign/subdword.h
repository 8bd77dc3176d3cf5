// Which bytes of a register an instruction can reach, and the forms with which it reaches them.
#pragma once

#include "compiler/ra/assign/register_file.h"

namespace aco::ra {

/// Whether some form of the instruction reads its operand from `byte`, which is not 0.
bool can_read_at(const Instruction& instruction, size_t operand, unsigned byte, const Target& target);

/// Whether some form of the instruction writes `result`, a sub-dword result with a free register, and harms nothing
/// else in `file`.
bool can_write(const Instruction& instruction, Definition result, const RegisterFile& file, const Target& target);

/// Gives the instruction those forms. It has its registers, and `file` holds its results.
void adapt_to_bytes(Instruction& instruction, const RegisterFile& file, const Target& target);

}  // namespace aco::ra
