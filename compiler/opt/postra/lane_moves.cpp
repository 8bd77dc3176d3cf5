// A move between lanes, folded into the instruction that reads it. Before gfx11, DPP has only the short encodings, so
// whether a comparison, a carry or a select can take it is known only once its lane mask is in vcc.
#include <algorithm>
#include <utility>

#include "compiler/codec/size.h"
#include "compiler/ir/opcode_set.h"
#include "compiler/opt/postra/rewrites.h"

namespace aco::postra {
namespace {

using enum Opcode;

/// With DPP, these seem to move the other source.
constexpr OpcodeSet reversed{v_subrev_u32,  v_subrev_co_u32, v_subbrev_co_u32, v_subrev_u16,  v_lshlrev_b32,
                             v_lshrrev_b32, v_ashrrev_i32,   v_lshlrev_b16,    v_lshrrev_b16, v_ashrrev_i16};

/// Whether it is a bare move that writes every active lane.
bool is_lane_move(const Instruction& move) {
  if (!move.is(v_mov_b32) || !move.valu().is_dpp() || move.valu().neg || move.valu().abs) return false;
  if (move.valu().variant == Variant::Dpp8) return true;
  const Dpp16Fields lanes = move.valu().dpp16;
  return lanes.row_mask == 0xf && lanes.bank_mask == 0xf && lanes.bound_ctrl;
}

uint8_t swap_first_bits(uint8_t bits) { return (bits & ~3U) | (bits & 1U) << 1 | (bits >> 1 & 1U); }

void commute(Instruction& instruction) {
  instruction.set_opcode(instruction.info().commuted);
  std::swap(instruction.operand(0), instruction.operand(1));
  ValuFields& fields = instruction.valu();
  for (uint8_t* bits : {&fields.neg, &fields.abs, &fields.opsel})
    *bits = swap_first_bits(*bits);
}

bool can_encode(const Instruction& folded, const Target& target) {
  if (!folded.has(Trait::Dpp) || reversed.contains(folded.opcode()) || !is_available(folded.opcode(), target.chip()))
    return false;
  if (std::ranges::any_of(folded.operands(), &Operand::is_literal)) return false;
  if (folded.operands().size() > 1 && !folded.operand(1).is_vgpr()) return false;
  return target.has(Feature::Vop3Dpp) || !uses_vop3(folded, target);
}

}  // namespace

void fold_lane_move(Cursor& cursor) {
  const Instruction& reader = cursor.current();
  if (reader.format() > Format::Vop3 || reader.valu().variant != Variant::Plain || reader.writes_exec()) return;
  for (size_t index = 0; index < std::min<size_t>(reader.operands().size(), 2); ++index) {
    const Operand moved = reader.operand(index);
    const Earlier move = cursor.definer_of(moved);
    if (!move || !is_lane_move(*move) || moved.reg_class() != rc::v1 || move->operand(0).reg_class() != rc::v1)
      continue;
    if (!cursor.is_used_once(moved) || !cursor.can_sink(move) || (index == 1 && reader.info().commuted == none))
      continue;

    Instruction& folded = reader.clone(cursor.program().arena());
    if (index == 1) commute(folded);
    folded.operand(0) = move->operand(0);
    folded.valu().force_vop3 = false;
    if (move->valu().variant == Variant::Dpp8)
      folded.valu().set_dpp8(move->valu().dpp8);
    else
      folded.valu().set_dpp16(move->valu().dpp16);
    if (!can_encode(folded, cursor.target()) || !cursor.allow("dpp")) continue;
    cursor.replace_current(folded);
    cursor.remove(move);
    return;
  }
}

}  // namespace aco::postra
