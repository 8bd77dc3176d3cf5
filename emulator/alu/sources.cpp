#include "emulator/alu/sources.h"

namespace aco::emulator {

Qword AluSource::constant_as(Operand constant, ValueType type, bool is_signed) {
  const bool is_wide = type == ValueType::I64 || type == ValueType::F64;
  if (constant.is_literal()) {
    if (type == ValueType::F64) return {uint64_t{constant.bits()} << 32};
    return {is_wide && is_signed ? static_cast<uint64_t>(sign_extend(constant.bits(), 32)) : constant.bits()};
  }
  // Only f16 sources see a float constant in 16 bits.
  const bool is_half =
      (type == ValueType::F16 || type == ValueType::F16x2) && constant.code() >= constant_code::first_float;
  return {inline_constant_bits(constant.code(), is_wide ? 8 : is_half ? 2 : 4)};
}

std::optional<unsigned> dpp_source_lane(unsigned control, unsigned lane) {
  const unsigned row = lane & ~15U;
  const unsigned column = lane % 16;
  const unsigned amount = control % 16;
  const auto lane_if = [](bool exists, unsigned source) { return exists ? std::optional(source) : std::nullopt; };
  if (control <= 0xff) return (lane & ~3U) | (control >> lane % 4 * 2 & 3);
  switch (control) {
  case dpp::wave_shl1: return lane_if(lane < 63, lane + 1);
  case dpp::wave_rol1: return (lane + 1) % 64;
  case dpp::wave_shr1: return lane_if(lane > 0, lane - 1);
  case dpp::wave_ror1: return (lane + 63) % 64;
  case dpp::row_mirror: return lane ^ 15;
  case dpp::row_half_mirror: return lane ^ 7;
  case dpp::row_bcast15: return lane_if(row > 0, row - 1);
  case dpp::row_bcast31: return lane_if(lane >= 32, 31);
  default: break;
  }
  switch (control - amount) {
  case dpp::row_shl(0): return lane_if(column + amount < 16, lane + amount);
  case dpp::row_shr(0): return lane_if(column >= amount, lane - amount);
  case dpp::row_ror(0): return row | (column + 16 - amount) % 16;
  case dpp::row_share(0): return row | amount;
  case dpp::row_xmask(0): return lane ^ amount;
  default: return std::nullopt;
  }
}

DppChoice choose_dpp_lane(const ValuFields& valu, unsigned lane, LaneMask exec) {
  using Kind = DppChoice::Kind;
  if (valu.variant == Variant::Dpp8) {
    const unsigned source = (lane & ~7U) | (valu.dpp8.lanes >> lane % 8 * 3 & 7);
    return {valu.dpp8.fetch_inactive || (exec >> source & 1) ? Kind::Lane : Kind::Zero, source};
  }
  const Dpp16Fields& dpp = valu.dpp16;
  if (!(dpp.row_mask >> lane / 16 & 1) || !(dpp.bank_mask >> lane / 4 % 4 & 1)) return {Kind::Disabled, lane};
  const std::optional<unsigned> source = dpp_source_lane(dpp.control, lane);
  if (source && (dpp.fetch_inactive || (exec >> *source & 1))) return {Kind::Lane, *source};
  return {dpp.bound_ctrl ? Kind::Zero : Kind::Disabled, lane};
}

}  // namespace aco::emulator
