// A move between lanes, folded into the instruction that reads it. Before gfx11, DPP has only the short encodings, so
// whether a comparison, a carry or a select can take it is known only once its lane mask is in vcc.
#include "compiler/analysis/lane_moves.h"

#include <algorithm>
#include <utility>

#include "compiler/codec/size.h"
#include "compiler/opt/postra/rewrites.h"

namespace aco::postra {
namespace {

uint8_t swap_first_bits(uint8_t bits) { return (bits & ~3U) | (bits & 1U) << 1 | (bits >> 1 & 1U); }

void commute(Instruction& instruction) {
  instruction.set_opcode(instruction.info().commuted);
  std::swap(instruction.operand(0), instruction.operand(1));
  ValuFields& fields = instruction.valu();
  for (uint8_t* bits : {&fields.neg, &fields.abs, &fields.opsel})
    *bits = swap_first_bits(*bits);
}

bool can_encode(const Instruction& folded, const Target& target) {
  if (!can_take_lane_move(folded.opcode()) || !is_available(folded.opcode(), target.chip())) return false;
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
    if (!cursor.is_used_once(moved) || !cursor.can_sink(move) || (index == 1 && reader.info().commuted == Opcode::none))
      continue;

    Instruction& folded = reader.clone(cursor.program().arena());
    if (index == 1) commute(folded);
    folded.operand(0) = move->operand(0);
    folded.valu().force_vop3 = false;
    take_lanes(folded, *move);
    if (!can_encode(folded, cursor.target()) || !cursor.allow("dpp")) continue;
    cursor.replace_current(folded);
    cursor.remove(move);
    return;
  }
}

}  // namespace aco::postra
