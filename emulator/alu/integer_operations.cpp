#include <algorithm>
#include <bit>

#include "compiler/support/arithmetic.h"
#include "emulator/alu/operation.h"

namespace aco::emulator {
namespace {

using enum Opcode;
using enum Spread;
using A = Arguments&;
using Int = int64_t;

/// Sums and products of 64-bit values wrap.
Int wrapped(uint64_t bits) { return static_cast<Int>(bits); }

/// Sets the flag if the result does not fit: a carry or borrow if unsigned, an overflow if signed.
Int flagged(A a, Int result) {
  a.flag = result != (a.is_signed ? sign_extend(result, 32) : result & 0xffffffff);
  return result;
}

Int narrowed(A a, Int value, unsigned bits) {
  return a.is_signed ? sign_extend(value, bits) : wrapped(value & low_bits(bits));
}
Int product24(A a) { return narrowed(a, a.n[0], 24) * narrowed(a, a.n[1], 24); }
Int product(A a) { return wrapped(static_cast<uint64_t>(a.n[0]) * static_cast<uint64_t>(a.n[1])); }

Int shift_left(A a, unsigned value, unsigned amount) { return wrapped(a.u[value] << (a.u[amount] % a.bits)); }
Int shift_right(A a, unsigned value, unsigned amount) {
  return a.is_signed ? a.n[value] >> (a.u[amount] % a.bits) : wrapped(a.u[value] >> (a.u[amount] % a.bits));
}

Int bit_field(A a, unsigned offset, unsigned width) {
  const Int shifted = a.is_signed ? a.n[0] >> offset : wrapped(a.u[0] >> offset);
  return width ? narrowed(a, shifted, std::min(width, 64U)) : 0;
}

Int reversed(A a) {
  uint64_t result = 0;
  for (unsigned bit = 0; bit < a.bits; ++bit)
    result = result << 1 | (a.u[0] >> bit & 1);
  return wrapped(result);
}

Int lowest_set(uint64_t bits) { return bits ? std::countr_zero(bits) : -1; }

/// How far from the top the first set bit is, or if signed the first that differs from the sign.
Int leading_bits(A a) {
  const uint64_t bits = (a.is_signed && a.n[0] < 0 ? ~a.u[0] : a.u[0]) & low_bits(a.source_bits);
  return bits ? Int{a.source_bits} - static_cast<Int>(std::bit_width(bits)) : -1;
}

Int median(Int x, Int y, Int z) { return std::max(std::min(x, y), std::min(std::max(x, y), z)); }
Int halves(uint64_t low, uint64_t high) { return wrapped((low & 0xffff) | (high & 0xffff) << 16); }

Int saturated_halves(A a) {
  const auto saturate = [&](Int value) {
    return a.is_signed ? std::clamp<Int>(value, INT16_MIN, INT16_MAX) : std::min<Int>(value, UINT16_MAX);
  };
  return halves(saturate(a.n[0]), saturate(a.n[1]));
}

/// Adds up a function of the corresponding parts of two dwords.
template <typename Function>
Int sum_of_parts(A a, unsigned part_bits, Function function) {
  Int sum = 0;
  for (unsigned first = 0; first < 32; first += part_bits)
    sum += function(narrowed(a, wrapped(a.u[0] >> first), part_bits), narrowed(a, wrapped(a.u[1] >> first), part_bits),
                    first);
  return sum;
}

Int dot(A a, unsigned bits) {
  return a.n[2] + sum_of_parts(a, bits, [](Int x, Int y, unsigned) { return x * y; });
}
Int mixed_dot(A a, unsigned bits) {
  const auto part = [&](Int value, unsigned source) {
    return a.signed_parts >> source & 1 ? value : wrapped(value & low_bits(bits));
  };
  return a.n[2] + sum_of_parts(a, bits, [&](Int x, Int y, unsigned) { return part(x, 0) * part(y, 1); });
}
Int distance(A a, unsigned bits) {
  return sum_of_parts(a, bits, [](Int x, Int y, unsigned) { return std::abs(x - y); });
}

Int permute_bytes(A a) {
  const uint64_t bytes = a.u[0] << 32 | a.u[1];
  uint64_t result = 0;
  for (unsigned first = 0; first < 32; first += 8) {
    // 8 to 11 spread the sign of a half, 12 is zero, and the rest are ones.
    const unsigned choice = a.u[2] >> first & 0xff;
    const bool is_filled = choice < 12 ? choice >= 8 && (bytes >> (16 * (choice - 8) + 15) & 1) : choice > 12;
    result |= (choice < 8 ? bytes >> 8 * choice & 0xff : is_filled ? 0xff : 0) << first;
  }
  return wrapped(result);
}

/// Makes each group of `from` bits into `to` bits, all set if any was.
Int regroup(A a, unsigned from, unsigned to) {
  uint64_t result = 0;
  for (unsigned group = 0; group * from < a.source_bits; ++group)
    if (a.u[0] >> group * from & low_bits(from)) result |= low_bits(to) << group * to;
  return wrapped(result);
}

Int select_flagged(A a, bool first) {
  a.flag = first;
  return a.n[first ? 0 : 1];
}

Int multiply_add_wide(A a) {
  const uint64_t sum = static_cast<uint64_t>(product(a)) + a.u[2];
  const bool wraps = sum < a.u[2];
  // If signed, the flag is the sign of the 65-bit sum.
  a.flag = a.is_signed ? wraps ^ (product(a) < 0) ^ (a.n[2] < 0) : wraps;
  return wrapped(sum);
}

template <unsigned Shift>
Int shift_and_add(A a) {
  return flagged(a, (a.n[0] << Shift) + a.n[1]);
}

// clang-format off
constexpr Operation operations[] = {
  // Moves
  {{s_mov_b32, s_mov_b64, s_movk_i32, v_mov_b32, v_mov_b16, v_dual_mov_b32, v_cvt_i32_i16, v_cvt_u32_u16},
   [](A a) { return a.n[0]; }, Bitwise},
  {{s_cselect_b32, s_cselect_b64, s_cmov_b32, s_cmov_b64}, [](A a) { return a.n[!a.condition]; }, Bitwise},
  {{v_cndmask_b32, v_cndmask_b16, v_dual_cndmask_b32, s_cmovk_i32}, [](A a) { return a.n[a.condition]; }, Bitwise},
  {{s_sext_i32_i8}, [](A a) { return narrowed(a, a.n[0], 8); }, Bitwise},
  {{s_sext_i32_i16}, [](A a) { return narrowed(a, a.n[0], 16); }, Bitwise},
  {{s_pack_ll_b32_b16}, [](A a) { return halves(a.u[0], a.u[1]); }, Bitwise},
  {{s_pack_lh_b32_b16}, [](A a) { return halves(a.u[0], a.u[1] >> 16); }, Bitwise},
  {{s_pack_hl_b32_b16}, [](A a) { return halves(a.u[0] >> 16, a.u[1]); }, Bitwise},
  {{s_pack_hh_b32_b16}, [](A a) { return halves(a.u[0] >> 16, a.u[1] >> 16); }, Bitwise},
  {{v_perm_b32}, permute_bytes, Bitwise},
  {{v_alignbit_b32}, [](A a) { return wrapped((a.u[0] << 32 | a.u[1]) >> a.u[2] % 32); }, Bitwise},
  {{v_alignbyte_b32}, [](A a) { return wrapped((a.u[0] << 32 | a.u[1]) >> a.u[2] % 4 * 8); }, Bitwise},

  // Logic
  {{s_not_b32, s_not_b64, v_not_b32, v_not_b16}, [](A a) { return ~a.n[0]; }, Bitwise},
  {{s_and_b32, s_and_b64, s_and_saveexec_b32, s_and_saveexec_b64, v_and_b32, v_and_b16, v_dual_and_b32},
   [](A a) { return a.n[0] & a.n[1]; }, Bitwise},
  {{s_or_b32, s_or_b64, s_or_saveexec_b32, s_or_saveexec_b64, v_or_b32, v_or_b16}, [](A a) { return a.n[0] | a.n[1]; }, Bitwise},
  {{s_xor_b32, s_xor_b64, s_xor_saveexec_b32, s_xor_saveexec_b64, v_xor_b32, v_xor_b16}, [](A a) { return a.n[0] ^ a.n[1]; }, Bitwise},
  {{s_nand_b32, s_nand_b64, s_nand_saveexec_b32, s_nand_saveexec_b64}, [](A a) { return ~(a.n[0] & a.n[1]); }, Bitwise},
  {{s_nor_b32, s_nor_b64, s_nor_saveexec_b32, s_nor_saveexec_b64}, [](A a) { return ~(a.n[0] | a.n[1]); }, Bitwise},
  {{s_xnor_b32, s_xnor_b64, s_xnor_saveexec_b32, s_xnor_saveexec_b64, v_xnor_b32}, [](A a) { return ~(a.n[0] ^ a.n[1]); }, Bitwise},
  {{s_andn2_b32, s_andn2_b64, s_andn2_saveexec_b32, s_andn2_saveexec_b64, s_andn2_wrexec_b32, s_andn2_wrexec_b64},
   [](A a) { return a.n[0] & ~a.n[1]; }, Bitwise},
  {{s_andn1_saveexec_b32, s_andn1_saveexec_b64, s_andn1_wrexec_b32, s_andn1_wrexec_b64}, [](A a) { return ~a.n[0] & a.n[1]; }, Bitwise},
  {{s_orn2_b32, s_orn2_b64, s_orn2_saveexec_b32, s_orn2_saveexec_b64}, [](A a) { return a.n[0] | ~a.n[1]; }, Bitwise},
  {{s_orn1_saveexec_b32, s_orn1_saveexec_b64}, [](A a) { return ~a.n[0] | a.n[1]; }, Bitwise},
  {{v_or3_b32}, [](A a) { return a.n[0] | a.n[1] | a.n[2]; }, Bitwise},
  {{v_xor3_b32}, [](A a) { return a.n[0] ^ a.n[1] ^ a.n[2]; }, Bitwise},
  {{v_and_or_b32}, [](A a) { return (a.n[0] & a.n[1]) | a.n[2]; }, Bitwise},
  {{v_bfi_b32}, [](A a) { return (a.n[0] & a.n[1]) | (~a.n[0] & a.n[2]); }, Bitwise},

  // Shifts and bit fields
  {{s_lshl_b32, s_lshl_b64, v_lshl_b32, v_lshl_b64}, [](A a) { return shift_left(a, 0, 1); }, Bitwise},
  {{v_lshlrev_b16, v_lshlrev_b16_e64, v_lshlrev_b32, v_lshlrev_b64, v_lshlrev_b64_e64, v_pk_lshlrev_b16, v_dual_lshlrev_b32},
   [](A a) { return shift_left(a, 1, 0); }, Bitwise},
  {{s_lshr_b32, s_lshr_b64, s_ashr_i32, s_ashr_i64, v_lshr_b32, v_lshr_b64, v_ashr_i32, v_ashr_i64},
   [](A a) { return shift_right(a, 0, 1); }, Bitwise},
  {{v_lshrrev_b16, v_lshrrev_b16_e64, v_lshrrev_b32, v_lshrrev_b64, v_pk_lshrrev_b16,
    v_ashrrev_i16, v_ashrrev_i16_e64, v_ashrrev_i32, v_ashrrev_i64, v_pk_ashrrev_i16},
   [](A a) { return shift_right(a, 1, 0); }, Bitwise},
  {{v_lshl_or_b32}, [](A a) { return shift_left(a, 0, 1) | a.n[2]; }, Bitwise},
  {{s_bfe_u32, s_bfe_i32, s_bfe_u64, s_bfe_i64}, [](A a) { return bit_field(a, a.u[1] % a.bits, a.u[1] >> 16 & 0x7f); }, Bitwise},
  {{v_bfe_u32, v_bfe_i32}, [](A a) { return bit_field(a, a.u[1] % 32, a.u[2] % 32); }, Bitwise},
  {{s_bfm_b32, s_bfm_b64, v_bfm_b32}, [](A a) { return wrapped(low_bits(a.u[0] % a.bits) << a.u[1] % a.bits); }},
  {{s_bitset0_b32, s_bitset0_b64}, [](A a) { return a.n[1] & ~wrapped(1ULL << a.u[0] % a.bits); }, Bitwise},
  {{s_bitset1_b32, s_bitset1_b64}, [](A a) { return a.n[1] | wrapped(1ULL << a.u[0] % a.bits); }, Bitwise},
  {{s_bitcmp0_b32, s_bitcmp0_b64}, [](A a) { return ~a.n[0] >> a.u[1] % a.source_bits & 1; }, Bitwise},
  {{s_bitcmp1_b32, s_bitcmp1_b64}, [](A a) { return a.n[0] >> a.u[1] % a.source_bits & 1; }, Bitwise},
  {{s_brev_b32, s_brev_b64, v_bfrev_b32}, reversed, Bitwise},
  {{s_wqm_b32, s_wqm_b64}, [](A a) { return regroup(a, 4, 4); }},
  {{s_quadmask_b32, s_quadmask_b64}, [](A a) { return regroup(a, 4, 1); }},
  {{s_bitreplicate_b64_b32}, [](A a) { return regroup(a, 1, 2); }, Bitwise},

  // Counting bits
  {{s_bcnt1_i32_b32, s_bcnt1_i32_b64, v_bcnt_u32_b32}, [](A a) { return std::popcount(a.u[0]) + a.n[1]; }},
  {{s_bcnt0_i32_b32, s_bcnt0_i32_b64}, [](A a) { return Int{a.source_bits} - std::popcount(a.u[0]); }},
  {{v_mbcnt_lo_u32_b32}, [](A a) { return std::popcount(a.u[0] & low_bits(a.lane)) + a.n[1]; }},
  {{v_mbcnt_hi_u32_b32, v_mbcnt_hi_u32_b32_e64}, [](A a) { return std::popcount(a.u[0] & low_bits(a.lane) >> 32) + a.n[1]; }},
  {{s_ff1_i32_b32, s_ff1_i32_b64, v_ffbl_b32}, [](A a) { return lowest_set(a.u[0]); }},
  {{s_ff0_i32_b32, s_ff0_i32_b64}, [](A a) { return lowest_set(~a.u[0] & low_bits(a.source_bits)); }},
  {{s_flbit_i32_b32, s_flbit_i32_b64, s_flbit_i32, s_flbit_i32_i64, v_ffbh_u32, v_ffbh_i32}, leading_bits},

  // Sums
  {{s_add_u32, s_add_i32, s_addk_i32, s_addc_u32, v_add_co_u32, v_add_co_u32_e64, v_addc_co_u32},
   [](A a) { return flagged(a, a.n[0] + a.n[1] + a.condition); }, Upward},
  {{s_sub_u32, s_sub_i32, s_subb_u32, v_sub_co_u32, v_sub_co_u32_e64, v_subb_co_u32},
   [](A a) { return flagged(a, a.n[0] - a.n[1] - a.condition); }, Upward},
  {{v_subrev_co_u32, v_subrev_co_u32_e64, v_subbrev_co_u32}, [](A a) { return flagged(a, a.n[1] - a.n[0] - a.condition); }, Upward},
  {{v_add_u32, v_add_i32, v_add_u16, v_add_u16_e64, v_add_i16, v_pk_add_u16, v_pk_add_i16, v_dual_add_nc_u32, v_add3_u32},
   [](A a) { return a.n[0] + a.n[1] + a.n[2]; }, Upward},
  {{v_sub_u32, v_sub_i32, v_sub_u16, v_sub_u16_e64, v_sub_i16, v_pk_sub_u16, v_pk_sub_i16}, [](A a) { return a.n[0] - a.n[1]; }, Upward},
  {{v_subrev_u32, v_subrev_u16}, [](A a) { return a.n[1] - a.n[0]; }, Upward},
  {{s_add_u64}, [](A a) { return wrapped(a.u[0] + a.u[1]); }, Upward},
  {{s_sub_u64}, [](A a) { return wrapped(a.u[0] - a.u[1]); }, Upward},
  {{s_lshl1_add_u32}, shift_and_add<1>, Upward},
  {{s_lshl2_add_u32}, shift_and_add<2>, Upward},
  {{s_lshl3_add_u32}, shift_and_add<3>, Upward},
  {{s_lshl4_add_u32}, shift_and_add<4>, Upward},
  {{v_lshl_add_u32}, [](A a) { return wrapped((a.u[0] << a.u[1] % 32) + a.u[2]); }, Upward},
  {{v_add_lshl_u32}, [](A a) { return wrapped((a.u[0] + a.u[1]) << a.u[2] % 32); }, Upward},
  {{v_xad_u32}, [](A a) { return (a.n[0] ^ a.n[1]) + a.n[2]; }, Upward},
  {{s_abs_i32, s_absdiff_i32}, [](A a) { return std::abs(sign_extend(a.n[0] - a.n[1], 32)); }},
  {{v_sad_u8}, [](A a) { return distance(a, 8) + a.n[2]; }},
  {{v_sad_hi_u8}, [](A a) { return (distance(a, 8) << 16) + a.n[2]; }},
  {{v_sad_u16}, [](A a) { return distance(a, 16) + a.n[2]; }},
  {{v_sad_u32}, [](A a) { return distance(a, 32) + a.n[2]; }},
  {{v_msad_u8}, [](A a) { return a.n[2] + sum_of_parts(a, 8, [](Int x, Int y, unsigned) { return y ? std::abs(x - y) : 0; }); }},
  {{v_lerp_u8}, [](A a) { return sum_of_parts(a, 8, [&](Int x, Int y, unsigned at) { return (x + y + (a.n[2] >> at & 1)) / 2 << at; }); }},

  // Products
  {{s_mul_i32, s_mulk_i32, s_mul_u64, v_mul_lo_u32, v_mul_lo_i32, v_mul_lo_u16, v_mul_lo_u16_e64, v_pk_mul_lo_u16}, product, Upward},
  {{s_mul_hi_u32, s_mul_hi_i32, v_mul_hi_u32, v_mul_hi_i32}, [](A a) { return product(a) >> 32; }},
  {{v_mul_u32_u24, v_mul_i32_i24, v_mad_u32_u24, v_mad_i32_i24}, [](A a) { return product24(a) + a.n[2]; }, Upward},
  {{v_mul_hi_u32_u24, v_mul_hi_i32_i24}, [](A a) { return product24(a) >> 32; }},
  {{v_mad_u16, v_mad_i16, v_mad_legacy_u16, v_mad_legacy_i16, v_pk_mad_u16, v_pk_mad_i16, v_mad_u32_u16, v_mad_i32_i16},
   [](A a) { return product(a) + a.n[2]; }, Upward},
  {{v_mad_u64_u32, v_mad_i64_i32}, multiply_add_wide, Upward},
  {{v_dot2_u32_u16, v_dot2_i32_i16}, [](A a) { return dot(a, 16); }},
  {{v_dot4_u32_u8, v_dot4_i32_i8, v_dot4c_i32_i8}, [](A a) { return dot(a, 8); }},
  {{v_dot8_u32_u4, v_dot8_i32_i4}, [](A a) { return dot(a, 4); }},
  {{v_dot4_i32_iu8}, [](A a) { return mixed_dot(a, 8); }},
  {{v_dot8_i32_iu4}, [](A a) { return mixed_dot(a, 4); }},

  // Order
  {{s_min_u32, s_min_i32}, [](A a) { return select_flagged(a, a.n[0] < a.n[1]); }},
  {{s_max_u32, s_max_i32}, [](A a) { return select_flagged(a, a.n[0] > a.n[1]); }},
  {{v_min_u32, v_min_i32, v_min_u16, v_min_i16, v_min_u16_e64, v_min_i16_e64, v_pk_min_u16, v_pk_min_i16},
   [](A a) { return std::min(a.n[0], a.n[1]); }},
  {{v_max_u32, v_max_i32, v_max_u16, v_max_i16, v_max_u16_e64, v_max_i16_e64, v_pk_max_u16, v_pk_max_i16},
   [](A a) { return std::max(a.n[0], a.n[1]); }},
  {{v_min3_u32, v_min3_i32, v_min3_u16, v_min3_i16}, [](A a) { return std::ranges::min(a.n); }},
  {{v_max3_u32, v_max3_i32, v_max3_u16, v_max3_i16}, [](A a) { return std::ranges::max(a.n); }},
  {{v_med3_u32, v_med3_i32, v_med3_u16, v_med3_i16}, [](A a) { return median(a.n[0], a.n[1], a.n[2]); }},
  {{v_minmax_u32, v_minmax_i32}, [](A a) { return std::max(std::min(a.n[0], a.n[1]), a.n[2]); }},
  {{v_maxmin_u32, v_maxmin_i32}, [](A a) { return std::min(std::max(a.n[0], a.n[1]), a.n[2]); }},
  {{v_cvt_pk_u16_u32, v_cvt_pk_i16_i32}, saturated_halves},
  {{v_sat_pk_u8_i16}, [](A a) { return std::clamp<Int>(narrowed(a, a.n[0], 16), 0, 255) | std::clamp<Int>(a.n[0] >> 16, 0, 255) << 8; }},
};
// clang-format on

}  // namespace

std::span<const Operation> integer_operations() { return operations; }

}  // namespace aco::emulator
