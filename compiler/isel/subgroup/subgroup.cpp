// Subgroup operations: ballots, votes and lane numbers here, the rest by topic.
#include <algorithm>

#include "compiler/isel/families.h"
#include "compiler/isel/subgroup/lanes.h"
#include "compiler/isel/subgroup/topics.h"

namespace aco::isel {
namespace {

using enum Opcode;
using nir::Op;

/// Its flag says whether there is any.
Emitted active_lanes_outside(Selector& selector, Operand mask) {
  return selector.alu(selector.for_mask(s_andn2_b64, s_andn2_b32), {selector.exec(), mask});
}

Operand is_empty(Selector& selector, Emitted mask) { return selector.alu(s_cmp_eq_u32, {mask.flag(), 0}); }

bool select_ballot(Selector& selector, const nir::Instruction& instruction) {
  if (instruction.bits < 32) return false;
  const nir::Source condition = instruction.sources[0];
  Operand mask;
  if (instruction.is(Op::ballot_relaxed))
    mask = selector.mask(condition);
  else if (constant_of(condition) == 1)
    mask = selector.emit(p_parallelcopy, {selector.temp(selector.lane_mask())}, {selector.exec()});
  else if (selector.is_scalar(*condition))
    mask = selector.alu(selector.for_mask(s_cselect_b64, s_cselect_b32), {selector.exec(), 0, selector.bit(condition)});
  else
    mask = selector.active_part(selector.mask(condition));

  if (instruction.bytes() > mask.bytes()) {
    const std::span<Operand> dwords = selector.scratch().make_array(instruction.bytes() / 4, Operand::constant(0));
    std::ranges::copy(selector.split(mask, 4), dwords.begin());
    mask = selector.concatenate(dwords);
  }
  selector.define(instruction, mask);
  return true;
}

bool select_inverse_ballot(Selector& selector, const nir::Instruction& instruction) {
  if (instruction.sources[0]->bits < 32) return false;
  Operand mask = selector.whole(instruction.sources[0]);
  if (mask.bytes() != selector.lane_mask().bytes()) {
    const std::span<const Operand> dwords = selector.split(mask, 4);
    mask = dwords[0];
    if (selector.target().is_wave64())
      mask = selector.concatenate({mask, dwords.size() > 1 ? dwords[1] : Operand::constant(0)});
  }
  // A constant mask elsewhere stands for all lanes or none.
  selector.define_mask(instruction, selector.in_sgprs(mask));
  return true;
}

void select_vote(Selector& selector, const nir::Instruction& instruction) {
  const nir::Source condition = instruction.sources[0];
  if (!condition->is_divergent()) return pass_through(selector, instruction);
  const Operand mask = selector.mask(condition);
  const Opcode to_quads = selector.for_mask(s_wqm_b64, s_wqm_b32);
  switch (instruction.op) {
  case Op::vote_any: return selector.define_bit(instruction, selector.active_part(mask).flag());
  case Op::vote_all: return selector.define_bit(instruction, is_empty(selector, active_lanes_outside(selector, mask)));
  case Op::quad_vote_any:
    return selector.define_mask(instruction, selector.alu(to_quads, {selector.active_part(mask)}));
  default:
    const Operand failing = selector.alu(to_quads, {active_lanes_outside(selector, mask)});
    return selector.define_mask(instruction, selector.alu(selector.for_mask(s_not_b64, s_not_b32), {failing}));
  }
}

/// The lanes in which a component is not equal to that of the first lane.
Operand differing_lanes(Selector& selector, nir::Source component, bool is_float) {
  const unsigned bits = component->bits;
  Operand value = bits == 1 ? selector.alu(v_cndmask_b32, {0, 1, selector.mask(component)}) : selector.vgprs(component);
  if (!is_float && (bits == 8 || bits == 16)) value = selector.extract(value, 0, bits, false);
  const Operand first = map_dwords(selector, value, [&](Operand dword, unsigned /*half*/) -> Operand {
    return selector.alu(v_readfirstlane_b32, {dword});
  });
  if (is_float)
    return selector.alu(bits == 16 ? v_cmp_neq_f16 : bits == 32 ? v_cmp_neq_f32 : v_cmp_neq_f64, {first, value});
  return selector.alu(bits == 64 ? v_cmp_lg_u64 : v_cmp_lg_u32, {first, value});
}

bool select_equality_vote(Selector& selector, const nir::Instruction& instruction) {
  const nir::Source value = instruction.sources[0];
  const bool is_float = instruction.is(Op::vote_feq);
  if (is_float && (value->bits < 16 || (value->bits == 16 && !selector.has(v_cmp_neq_f16)))) return false;
  Operand differing = differing_lanes(selector, value, is_float);
  for (unsigned i = 1; i < value->components; ++i) {
    differing = selector.alu(selector.for_mask(s_or_b64, s_or_b32),
                             {differing, differing_lanes(selector, value.component(i), is_float)});
  }
  selector.define_bit(instruction, is_empty(selector, selector.active_part(differing)));
  return true;
}

Operand last_active_lane(Selector& selector) {
  const Operand above = selector.alu(selector.for_mask(s_flbit_i32_b64, s_flbit_i32_b32), {selector.exec()});
  return selector.subtract(Operand::constant(selector.target().wave_size() - 1), above);
}

}  // namespace

void pass_through(Selector& selector, const nir::Instruction& instruction) {
  const nir::Source source = instruction.sources[0];
  if (instruction.bits != 1) return selector.define(instruction, selector.whole(source));
  for (unsigned i = 0; i < instruction.components; ++i) {
    if (selector.is_scalar(*source))
      selector.define_bit(instruction, selector.bit(source.component(i)), i);
    else
      selector.define_mask(instruction, selector.mask(source.component(i)), i);
  }
}

bool select_subgroup(Selector& selector, const nir::Instruction& instruction) {
  ShaderInfo& info = selector.program().info;
  info.needs_wqm |= instruction.has(nir::Property::NeedsQuads) && info.hardware_stage == HardwareStage::Pixel;
  switch (instruction.op) {
  case Op::ballot:
  case Op::ballot_relaxed: return select_ballot(selector, instruction);
  case Op::inverse_ballot: return select_inverse_ballot(selector, instruction);
  case Op::vote_feq:
  case Op::vote_ieq: return select_equality_vote(selector, instruction);
  case Op::reduce:
  case Op::inclusive_scan:
  case Op::exclusive_scan: return select_reduction(selector, instruction);
  case Op::cmat_muladd_amd: return select_matrix_product(selector, instruction);
  case Op::vote_all:
  case Op::vote_any:
  case Op::quad_vote_all:
  case Op::quad_vote_any: select_vote(selector, instruction); break;
  case Op::elect:
    selector.define_mask(instruction, selector.emit(p_elect, {selector.temp(selector.lane_mask())}, {selector.exec()}));
    break;
  case Op::first_invocation: selector.define(instruction, first_active_lane(selector)); break;
  case Op::last_invocation: selector.define(instruction, last_active_lane(selector)); break;
  case Op::is_subgroup_invocation_lt_amd:
    selector.define_mask(instruction, lowest_lanes(selector, selector.get(instruction.sources[0]),
                                                   instruction.get(nir::Index::base) % 32));
    break;
  case Op::mbcnt_amd:
    if (instruction.sources[0]->bits < 32) return false;
    selector.define(instruction, count_lanes_below(selector, selector.get(instruction.sources[0]),
                                                   selector.get(instruction.sources[1])));
    break;
  default: return select_lane_move(selector, instruction);
  }
  return true;
}

}  // namespace aco::isel
