#include "compiler/isel/subgroup/lanes.h"

#include <bit>

namespace aco::isel {

using enum Opcode;

Operand count_lanes_below(Emitter& emitter, Operand mask, Operand addend) {
  const bool is_exec = mask.reg() == reg::exec;
  const Operand low = is_exec ? Operand(reg::exec, rc::s1) : emitter.low(mask);
  const Operand count = emitter.alu(v_mbcnt_lo_u32_b32, {low, addend});
  if (!emitter.target().is_wave64() || mask.bytes() < 8) return count;
  const Operand high = is_exec ? Operand(reg::exec_hi, rc::s1) : emitter.high(mask);
  return emitter.alu(emitter.has(v_mbcnt_hi_u32_b32) ? v_mbcnt_hi_u32_b32 : v_mbcnt_hi_u32_b32_e64, {high, count});
}

Operand lane_number(Emitter& emitter) { return count_lanes_below(emitter, emitter.constant_mask(true)); }

Operand first_active_lane(Emitter& emitter) {
  return emitter.alu(emitter.for_mask(s_ff1_i32_b64, s_ff1_i32_b32), {emitter.exec()});
}

Operand lowest_lanes(Emitter& emitter, Operand word, unsigned first_bit) {
  // s_bfe takes its width from bit 16 on, and its start from the lowest six bits. s_bfm takes six bits of width.
  constexpr unsigned width_bit = 16;
  constexpr unsigned start_bits = 6;
  const bool is_wave64 = emitter.target().is_wave64();
  if (first_bit > (is_wave64 ? width_bit - start_bits : 0))
    word = emitter.alu(s_lshr_b32, {word, std::exchange(first_bit, 0)});
  if (!is_wave64) return emitter.low(emitter.alu(s_bfm_b64, {word, 0}));
  const Operand field = first_bit == 0 && emitter.has(s_pack_ll_b32_b16)
                            ? emitter.alu(s_pack_ll_b32_b16, {0, word})
                            : emitter.alu(s_lshl_b32, {word, width_bit - first_bit});
  return emitter.alu(s_bfe_u64, {-1, field});
}

Operand read_lane(Emitter& emitter, Operand dword, Operand lane) {
  return emitter.alu(emitter.has(v_readlane_b32) ? v_readlane_b32 : v_readlane_b32_e64, {dword, lane});
}

Operand write_lane(Emitter& emitter, Operand dword, Operand value, Operand lane) {
  value = emitter.scalar(value);
  lane = emitter.scalar(lane);
  const auto takes_bus = [](Operand operand) { return operand.is_sgpr() || operand.is_literal(); };
  if (!emitter.has(Feature::WideConstantBus) && takes_bus(value) && takes_bus(lane))
    lane = emitter.fixed(lane, reg::m0);
  return emitter.alu(emitter.has(v_writelane_b32) ? v_writelane_b32 : v_writelane_b32_e64, {value, lane, dword});
}

// ---- By a VGPR ----

Shuffle::Shuffle(Emitter& emitter, Operand lane)
    : emitter_(emitter), opcode_(ds_bpermute_b32), address_(emitter.in_vgprs(lane)) {
  if (!emitter.has(ds_bpermute_b32)) {
    opcode_ = p_bpermute_readlane;
    return;
  }
  if (emitter.target().is_wave64() && emitter.has(Feature::HalfWaveBpermute)) {
    opcode_ = emitter.has(p_bpermute_permlane) ? p_bpermute_permlane : p_bpermute_shared_vgpr;
    const Operand reads_lower = emitter.alu(v_cmp_ge_u32, {31, address_});
    same_half_ = emitter.concatenate({emitter.low(reads_lower), emitter.alu(s_not_b32, {emitter.high(reads_lower)})});
  }
  address_ = emitter.alu(v_lshlrev_b32, {2, address_});
}

Operand Shuffle::read(Operand dword) const {
  const Definition result = emitter_.temp(rc::v1);
  if (opcode_ == ds_bpermute_b32) return emitter_.emit(opcode_, {result}, {address_, dword});
  const Definition saved_exec = emitter_.temp(emitter_.lane_mask());
  if (opcode_ == p_bpermute_readlane)
    return emitter_.emit(opcode_, {result, saved_exec, emitter_.temp(emitter_.lane_mask(), reg::vcc)},
                         {address_, dword});
  if (opcode_ == p_bpermute_shared_vgpr)
    return emitter_.emit(opcode_, {result, saved_exec, emitter_.scc()}, {address_, dword, same_half_});
  return emitter_.emit(opcode_, {result, saved_exec, emitter_.scc()},
                       {Operand::undefined(rc::lv1), address_, dword, same_half_});
}

// ---- By a pattern ----

/// Each candidate takes its parameters from the pattern's first lanes, and is then checked against all of them.
FixedMove::FixedMove(Emitter& emitter, const LanePattern& pattern, bool may_read_inactive)
    : emitter_(emitter), pattern_(pattern), fetches_inactive_(may_read_inactive && emitter.has(Feature::DppRowShare)) {
  if (take_if(Kind::Copy, 0, [](unsigned lane) { return lane; })) return;
  if (emitter.has(Feature::Dpp16) && (take_if_repeats(Kind::Dpp16, 4) || take_row_control())) return;
  if (emitter.has(Feature::Dpp8) && take_if_repeats(Kind::Dpp8, 8)) return;
  if (emitter.has(v_permlane16_b32) &&
      (take_if_repeats(Kind::WithinRows, 16) || take_if_repeats(Kind::AcrossRows, 16, 16)))
    return;
  if (emitter.has(v_permlane64_b32) && may_read_inactive &&
      take_if(Kind::AcrossHalves, 0, [](unsigned lane) { return lane ^ 32; }))
    return;
  take_swizzle();
}

template <typename Rule>
bool FixedMove::take_if(Kind kind, uint64_t control, Rule source_of) {
  for (unsigned lane = 0; lane < emitter_.target().wave_size(); ++lane)
    if (pattern_[lane] != source_of(lane)) return false;
  kind_ = kind;
  control_ = control;
  return true;
}

/// Whether every group of lanes reads alike from itself, or from the group that is `across` away.
bool FixedMove::take_if_repeats(Kind kind, unsigned group, unsigned across, uint64_t prefix) {
  uint64_t control = prefix;
  for (unsigned lane = 0; lane < group; ++lane)
    control |= uint64_t{pattern_[lane] % group} << lane * std::countr_zero(group);
  return take_if(kind, control,
                 [&](unsigned lane) { return ((lane - lane % group) ^ across) + pattern_[lane % group] % group; });
}

bool FixedMove::take_row_control() {
  const unsigned first = pattern_[0] % 16;
  const auto in_rows = [&](uint16_t control, auto source_of) {
    return take_if(Kind::Dpp16, control, [&](unsigned lane) { return lane - lane % 16 + source_of(lane) % 16; });
  };
  if (in_rows(dpp::row_mirror, [](unsigned lane) { return lane ^ 15; }) ||
      in_rows(dpp::row_half_mirror, [](unsigned lane) { return lane ^ 7; }) ||
      (first != 0 && in_rows(dpp::row_ror(16 - first), [&](unsigned lane) { return lane + first; })))
    return true;
  if (emitter_.has(Feature::DppWaveShifts)) {
    return take_if(Kind::Dpp16, dpp::wave_rol1, [](unsigned lane) { return (lane + 1) % 64; }) ||
           take_if(Kind::Dpp16, dpp::wave_ror1, [](unsigned lane) { return (lane + 63) % 64; });
  }
  return in_rows(dpp::row_share(first), [&](unsigned /*lane*/) { return first; }) ||
         in_rows(dpp::row_xmask(first), [&](unsigned lane) { return lane ^ first; });
}

/// ds_swizzle_b32 permutes quads, or keeps, sets and flips bits of the lane's number within 32 lanes.
bool FixedMove::take_swizzle() {
  constexpr uint64_t quad_mode = 0x8000;
  if (take_if_repeats(Kind::Swizzle, 4, 0, quad_mode)) return true;
  const unsigned flipped = pattern_[0] % 32;
  const unsigned kept = (pattern_[31] ^ flipped) % 32;
  return take_if(Kind::Swizzle, kept | flipped << 10, [&](unsigned lane) { return (lane & (32 | kept)) ^ flipped; });
}

Operand FixedMove::read(Operand dword) const {
  if (kind_ == Kind::Copy) return dword;
  if (kind_ == Kind::AcrossHalves) return emitter_.alu(v_permlane64_b32, {dword});
  if (kind_ == Kind::Swizzle) {
    const Emitted swizzle = emitter_.emit(ds_swizzle_b32, {emitter_.temp(rc::v1)}, {dword});
    swizzle->memory().offset = static_cast<int32_t>(control_);
    return swizzle;
  }
  const auto low = static_cast<uint32_t>(control_);
  if (kind_ == Kind::WithinRows || kind_ == Kind::AcrossRows) {
    const Emitted permute = emitter_.alu(kind_ == Kind::WithinRows ? v_permlane16_b32 : v_permlanex16_b32,
                                         {dword, low, static_cast<uint32_t>(control_ >> 32)});
    permute->valu().opsel = 0b10 | fetches_inactive_;
    return permute;
  }
  const Emitted move = emitter_.alu(v_mov_b32, {dword});
  if (kind_ == Kind::Dpp8)
    move->valu().set_dpp8({low, fetches_inactive_});
  else
    move->valu().set_dpp16({static_cast<uint16_t>(low), 0xf, 0xf, true, fetches_inactive_});
  return move;
}

}  // namespace aco::isel
