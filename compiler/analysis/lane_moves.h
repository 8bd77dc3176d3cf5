// When a move between lanes can become the DPP fields of the instruction that reads it.
#pragma once

#include "compiler/ir/instruction.h"
#include "compiler/ir/opcode_set.h"

namespace aco {

/// Whether it is a bare DPP move that writes every active lane.
inline bool is_lane_move(const Instruction& move) {
  if (!move.is(Opcode::v_mov_b32) || !move.valu().is_dpp() || move.valu().neg || move.valu().abs) return false;
  if (move.valu().variant == Variant::Dpp8) return true;
  const Dpp16Fields lanes = move.valu().dpp16;
  return lanes.row_mask == 0xf && lanes.bank_mask == 0xf && lanes.bound_ctrl;
}

/// Whether the opcode has a DPP form that is sure to move its first source.
inline bool can_take_lane_move(Opcode opcode) {
  using enum Opcode;
  // With DPP, these seem to move the other source.
  static constexpr OpcodeSet reversed{v_subrev_u32,  v_subrev_co_u32, v_subbrev_co_u32, v_subrev_u16,  v_lshlrev_b32,
                                      v_lshrrev_b32, v_ashrrev_i32,   v_lshlrev_b16,    v_lshrrev_b16, v_ashrrev_i16};
  return info_of(opcode).has(Trait::Dpp) && !reversed.contains(opcode);
}

/// Gives `reader` the DPP fields of `move`.
inline void take_lanes(Instruction& reader, const Instruction& move) {
  if (move.valu().variant == Variant::Dpp8)
    reader.valu().set_dpp8(move.valu().dpp8);
  else
    reader.valu().set_dpp16(move.valu().dpp16);
}

}  // namespace aco
