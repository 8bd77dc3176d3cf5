#pragma once

#include "compiler/ir/program.h"
#include "compiler/support/pass_context.h"

namespace aco {

/// `s_code_end`, which marks the end of the code on every generation, and how often.
inline constexpr uint32_t code_end_word = 0xbf9f0000;
inline constexpr unsigned code_end_count = 5;

/// Pads and encodes the program into `program.binary`, and fills in addresses. The instructions stay as they are.
/// addresses.h says how the IR asks for the address of constant data or of a block. `s1: dst = p_load_symbol N`
/// becomes an `s_mov_b32` of a literal 0, with a relocation.
void emit_binary(Program& program, PassContext& context);

/// Whether the instruction is a mark for people and tools, which takes no room in the code.
bool encodes_to_nothing(const Instruction& instruction);

}  // namespace aco
