#pragma once

#include "compiler/ir/program.h"

namespace aco {

/// Whether a pixel shader must run its helper lanes: its header says so, or an instruction reads from quad neighbours.
bool needs_wqm(const Program& program);

/// Whether an image instruction takes derivatives of its coordinates from the lanes of a quad.
bool has_implicit_derivatives(Opcode opcode);

/// Whether helper lanes must not execute the instruction.
inline bool needs_exact_mask(const Instruction& instruction) {
  return instruction.format() == Format::Export || instruction.is(Opcode::p_dual_src_export_gfx11) ||
         (instruction.is_memory() && instruction.memory().has(MemoryFlag::DisableWqm));
}

/// Whether `previous` turns the helper lanes off for `instruction`, which directly follows it. They may come back
/// afterwards, so a VGPR that is moved, spilled or reloaded for `instruction` must be so before `previous`.
inline bool suspends_helpers(const Program& program, const Instruction& previous, const Instruction& instruction) {
  return program.info.needs_wqm && needs_exact_mask(instruction) && previous.writes_exec();
}

}  // namespace aco
