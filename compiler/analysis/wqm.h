#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Whether a pixel shader must run its helper lanes: its header says so, or an instruction reads from quad neighbours.
bool needs_wqm(const Program& program);

/// Whether an image instruction takes derivatives of its coordinates from the lanes of a quad.
bool has_implicit_derivatives(Opcode opcode);

/// Whether the instruction passes the wave on to another part of the shader.
inline bool hands_over(const Instruction& instruction) {
  return instruction.is(Opcode::p_jump_to_epilog) || instruction.is(Opcode::p_end_with_regs) ||
         instruction.is(Opcode::s_setpc_b64);
}

/// Whether helper lanes must not execute the instruction, because its effect is seen outside the lane.
bool needs_exact_mask(const Instruction& instruction);

/// Whether `previous` turns the helper lanes off for `instruction`, which directly follows it. They may come back
/// afterwards, so a VGPR that is moved, spilled or reloaded for `instruction` must be so before `previous`.
inline bool suspends_helpers(const Program& program, const Instruction& previous, const Instruction& instruction) {
  return program.info.needs_wqm && previous.writes_exec() && needs_exact_mask(instruction);
}

}  // namespace aco
