#include "compiler/isel/alu/table.h"

#include <array>

#include "compiler/isel/alu/recipes.h"

namespace aco::isel::alu {
namespace {

using enum nir::Op;
using enum Opcode;
using enum Widening;

constexpr Way swapped(Way way) {
  way.is_swapped = true;
  return way;
}

constexpr Way clamped(Way way) {
  way.is_clamped = true;
  return way;
}

constexpr Way given(Opcode needed, Way way) {
  way.needed = needed;
  return way;
}

constexpr Row::Ways all(Way way) { return {way, way, way}; }
constexpr Way scalar_float(Recipe recipe) { return given(s_add_f32, recipe); }
constexpr Way half_float(Recipe recipe) { return given(v_add_f16, recipe); }

// clang-format off
constexpr Row rows[] = {
  {},  // For the operations that have no row.

  // Operation, widening, {SALU: narrow, 32, 64 bits}, {VALU: narrow, 32, 64 bits}, packed.
  {bcsel, Never, all(choose), all(choose)},
  {pack_32_2x16_split, Never, all(join_halves), all(join_halves)},
  {pack_64_2x32_split, Never, all(join_halves), all(join_halves)},
  {unpack_32_2x16_split_x, Never, all(pick_half), all(pick_half)},
  {unpack_32_2x16_split_y, Never, all(pick_half), all(pick_half)},
  {unpack_64_2x32_split_x, Never, all(pick_half), all(pick_half)},
  {unpack_64_2x32_split_y, Never, all(pick_half), all(pick_half)},

  // Sums
  {iadd, Garbage, {{}, add, {s_add_u64, add_in_halves}}, {{v_add_u16, v_add_u16_e64}, add, add_in_halves}, v_pk_add_u16},
  {isub, Garbage, {{}, s_sub_u32, {s_sub_u64, add_in_halves}},
   {{v_sub_u16, v_sub_u16_e64}, {v_sub_u32, v_sub_co_u32}, add_in_halves}, v_pk_sub_u16},
  {ineg, Never, all(negate), all(negate), v_pk_sub_u16},
  {iabs, Sign, {{}, s_abs_i32, take_magnitude}, all(take_magnitude), v_pk_max_i16},
  {isign, Sign, {{}, take_sign, take_sign}, {given(v_med3_i16, take_sign), take_sign, take_sign}},
  {uadd_carry, Never, all(take_carry), all(take_carry)},
  {usub_borrow, Never, all(take_carry), all(take_carry)},
  {uadd_sat, Never, all(saturate_unsigned),
   {clamped({v_add_u16, v_add_u16_e64, saturate_unsigned}), clamped({v_add_u32, v_add_co_u32, saturate_unsigned}), saturate_unsigned},
   clamped(v_pk_add_u16)},
  {usub_sat, Never, all(saturate_unsigned),
   {clamped({v_sub_u16, v_sub_u16_e64, saturate_unsigned}), clamped({v_sub_u32, v_sub_co_u32, saturate_unsigned}), saturate_unsigned},
   clamped(v_pk_sub_u16)},
  {iadd_sat, Never, all(saturate_signed),
   {clamped({v_add_i16, saturate_signed}), clamped({v_add_i32, saturate_signed}), saturate_signed}, clamped(v_pk_add_i16)},
  {isub_sat, Never, all(saturate_signed),
   {clamped({v_sub_i16, saturate_signed}), clamped({v_sub_i32, saturate_signed}), saturate_signed}, clamped(v_pk_sub_i16)},

  // Order
  {imin, Sign, {{}, s_min_i32, pick_extreme}, {{v_min_i16, v_min_i16_e64}, v_min_i32, pick_extreme}, v_pk_min_i16},
  {imax, Sign, {{}, s_max_i32, pick_extreme}, {{v_max_i16, v_max_i16_e64}, v_max_i32, pick_extreme}, v_pk_max_i16},
  {umin, Zero, {{}, s_min_u32, pick_extreme}, {{v_min_u16, v_min_u16_e64}, v_min_u32, pick_extreme}, v_pk_min_u16},
  {umax, Zero, {{}, s_max_u32, pick_extreme}, {{v_max_u16, v_max_u16_e64}, v_max_u32, pick_extreme}, v_pk_max_u16},
  {ieq, Zero, {{}, s_cmp_eq_u32, {s_cmp_eq_u64, compare_wide}}, {v_cmp_eq_u16, v_cmp_eq_u32, v_cmp_eq_u64}},
  {ine, Zero, {{}, s_cmp_lg_u32, {s_cmp_lg_u64, compare_wide}}, {v_cmp_lg_u16, v_cmp_lg_u32, v_cmp_lg_u64}},
  {ilt, Sign, {{}, s_cmp_lt_i32, compare_wide}, {v_cmp_lt_i16, v_cmp_lt_i32, v_cmp_lt_i64}},
  {ige, Sign, {{}, s_cmp_ge_i32, compare_wide}, {v_cmp_ge_i16, v_cmp_ge_i32, v_cmp_ge_i64}},
  {ult, Zero, {{}, s_cmp_lt_u32, compare_wide}, {v_cmp_lt_u16, v_cmp_lt_u32, v_cmp_lt_u64}},
  {uge, Zero, {{}, s_cmp_ge_u32, compare_wide}, {v_cmp_ge_u16, v_cmp_ge_u32, v_cmp_ge_u64}},

  // Products
  {imul, Never, {multiply, multiply, given(s_mul_hi_u32, {s_mul_u64, multiply_wide})},
   {{v_mul_lo_u16, v_mul_lo_u16_e64, multiply}, multiply, multiply_wide}, v_pk_mul_lo_u16},
  {umul_high, Never, {multiply_high, s_mul_hi_u32, given(s_mul_hi_u32, multiply_high)}, all(multiply_high)},
  {imul_high, Never, {multiply_high, s_mul_hi_i32, given(s_mul_hi_u32, multiply_high)}, {multiply_high, v_mul_hi_i32, multiply_high}},
  {umul24, Never, all(multiply_24), all(v_mul_u32_u24)},
  {imul24, Never, all(multiply_24), all(v_mul_i32_i24)},
  {umul_2x32_64, Never, all(given(s_mul_hi_u32, multiply_to_wide)), all(multiply_to_wide)},
  {imul_2x32_64, Never, all(given(s_mul_hi_i32, multiply_to_wide)), all(multiply_to_wide)},
  {udot_4x8_uadd, Never, {}, all({v_dot4_u32_u8, sum_products})},
  {sdot_4x8_iadd, Never, {}, all({v_dot4_i32_i8, sum_products})},
  {sudot_4x8_iadd, Never, {}, all(sum_products)},
  {udot_2x16_uadd, Never, {}, all({v_dot2_u32_u16, sum_products})},
  {sdot_2x16_iadd, Never, {}, all({v_dot2_i32_i16, sum_products})},
  {udot_4x8_uadd_sat, Never, {}, all(clamped({v_dot4_u32_u8, sum_products}))},
  {sdot_4x8_iadd_sat, Never, {}, all(clamped({v_dot4_i32_i8, sum_products}))},
  {sudot_4x8_iadd_sat, Never, {}, all(sum_products)},
  {udot_2x16_uadd_sat, Never, {}, all(clamped({v_dot2_u32_u16, sum_products}))},
  {sdot_2x16_iadd_sat, Never, {}, all(clamped({v_dot2_i32_i16, sum_products}))},
  {sad_u8x4, Never, {}, all(v_sad_u8)},
  {msad_4x8, Never, {}, all(swapped(v_msad_u8))},

  // Bits
  {inot, Garbage, {{}, s_not_b32, s_not_b64}, {{}, v_not_b32, apply_to_halves}},
  {iand, Garbage, {{}, s_and_b32, s_and_b64}, {{}, v_and_b32, apply_to_halves}},
  {ior, Garbage, {{}, s_or_b32, s_or_b64}, {{}, v_or_b32, apply_to_halves}},
  {ixor, Garbage, {{}, s_xor_b32, s_xor_b64}, {{}, v_xor_b32, apply_to_halves}},
  {bitfield_select, Garbage, {{}, merge_bits, merge_bits}, {{}, v_bfi_b32, apply_to_halves}},
  {ishl, Never, {shift_narrow, shift_left, s_lshl_b64},
   {swapped({v_lshlrev_b16, v_lshlrev_b16_e64, shift_narrow}), shift_left, swapped({v_lshlrev_b64, v_lshlrev_b64_e64, shift_wide})},
   swapped(v_pk_lshlrev_b16)},
  {ushr, Never, {shift_narrow, s_lshr_b32, s_lshr_b64},
   {swapped({v_lshrrev_b16, v_lshrrev_b16_e64, shift_narrow}), swapped(v_lshrrev_b32), swapped({v_lshrrev_b64, shift_wide})},
   swapped(v_pk_lshrrev_b16)},
  {ishr, Never, {shift_narrow, s_ashr_i32, s_ashr_i64},
   {swapped({v_ashrrev_i16, v_ashrrev_i16_e64, shift_narrow}), swapped(v_ashrrev_i32), swapped({v_ashrrev_i64, shift_wide})},
   swapped(v_pk_ashrrev_i16)},
  {shfr, Never, all(shift_pair), all(v_alignbit_b32)},
  {alignbyte_amd, Never, {}, all(v_alignbyte_b32)},
  {bfm, Never, all(s_bfm_b32), all(v_bfm_b32)},
  {ubfe, Never, all(extract_bits), all(v_bfe_u32)},
  {ibfe, Never, all(extract_bits), all(v_bfe_i32)},
  {extract_u8, Never, all(extract_field), all(extract_field)},
  {extract_i8, Never, all(extract_field), all(extract_field)},
  {extract_u16, Never, all(extract_field), all(extract_field)},
  {extract_i16, Never, all(extract_field), all(extract_field)},
  {insert_u8, Never, all(insert_field), all(insert_field)},
  {insert_u16, Never, all(insert_field), all(insert_field)},
  {bitz, Never, {test_bit, s_bitcmp0_b32, s_bitcmp0_b64}, all(test_bit)},
  {bitnz, Never, {test_bit, s_bitcmp1_b32, s_bitcmp1_b64}, all(test_bit)},
  {bitfield_reverse, Never, all(s_brev_b32), all(v_bfrev_b32)},
  {bit_count, Zero, {{}, s_bcnt1_i32_b32, s_bcnt1_i32_b64}, {{}, count_bits, count_bits}},
  {find_lsb, Zero, {{}, s_ff1_i32_b32, s_ff1_i32_b64}, {{}, v_ffbl_b32, search_halves}},
  {ufind_msb_rev, Never, {search_narrow, s_flbit_i32_b32, s_flbit_i32_b64}, {search_narrow, v_ffbh_u32, search_halves}},
  {ifind_msb_rev, Never, {search_narrow, s_flbit_i32, s_flbit_i32_i64}, {search_narrow, v_ffbh_i32, search_halves}},
  {ufind_msb, Zero, {{}, find_highest_bit, find_highest_bit}, {{}, find_highest_bit, find_highest_bit}},
  {ifind_msb, Sign, {{}, find_highest_bit, find_highest_bit}, {{}, find_highest_bit, find_highest_bit}},
  {uclz, Never, all(count_leading_zeros), all(count_leading_zeros)},

  // Float arithmetic
  {fadd, Float, {s_add_f16, s_add_f32}, {v_add_f16, v_add_f32, {v_add_f64, v_add_f64_e64}}, v_pk_add_f16},
  {fsub, Float, {s_sub_f16, s_sub_f32}, {v_sub_f16, v_sub_f32, subtract_doubles}, v_pk_add_f16},
  {fmul, Float, {s_mul_f16, s_mul_f32}, {v_mul_f16, v_mul_f32, {v_mul_f64, v_mul_f64_e64}}, v_pk_mul_f16},
  {ffma, Float, {s_fmac_f16, s_fmac_f32}, {{v_fma_f16, v_fma_legacy_f16}, v_fma_f32, v_fma_f64}, v_pk_fma_f16},
  {fmulz, Never, {}, all(v_mul_legacy_f32)},
  {ffmaz, Never, {}, all({v_fma_legacy_f32, fuse_unless_zero})},
  {fmin, Float, {s_min_f16, s_min_f32}, {half_float(pick_float), pick_float, pick_float}, v_pk_min_f16},
  {fmax, Float, {s_max_f16, s_max_f32}, {half_float(pick_float), pick_float, pick_float}, v_pk_max_f16},
  {fneg, Float, {scalar_float(change_sign), scalar_float(change_sign), change_sign}, {half_float(change_sign), change_sign, change_sign}, v_pk_mul_f16},
  {fabs, Float, {scalar_float(change_sign), scalar_float(change_sign), change_sign}, {half_float(change_sign), change_sign, change_sign}, v_pk_max_f16},
  {fsat, Float, {scalar_float(saturate_float), scalar_float(saturate_float)}, {half_float(saturate_float), saturate_float, saturate_float}, v_pk_mul_f16},
  {fsign, Float, {scalar_float(take_float_sign), scalar_float(take_float_sign)}, {half_float(take_float_sign), take_float_sign, take_float_sign}},

  // Parts of floats
  {ftrunc, Float, {s_trunc_f16, s_trunc_f32}, {v_trunc_f16, v_trunc_f32, {v_trunc_f64, truncate_double}}},
  {ffloor, Float, {s_floor_f16, s_floor_f32}, {v_floor_f16, v_floor_f32, {v_floor_f64, round_double_one_way}}},
  {fceil, Float, {s_ceil_f16, s_ceil_f32}, {v_ceil_f16, v_ceil_f32, {v_ceil_f64, round_double_one_way}}},
  {fround_even, Float, {s_rndne_f16, s_rndne_f32}, {v_rndne_f16, v_rndne_f32, {v_rndne_f64, round_double_to_even}}},
  {ffract, Float, {scalar_float(take_fraction), scalar_float(take_fraction)}, {v_fract_f16, v_fract_f32, take_fraction}},
  {frexp_sig, Float, {}, {v_frexp_mant_f16, take_float_apart, take_float_apart}},
  {frexp_exp, Float, {}, {half_float(take_float_apart), take_float_apart, take_float_apart}},
  {ldexp, Float, {}, {half_float(scale_half), v_ldexp_f32, v_ldexp_f64}},
  {fquantize2f16, Never, {{}, scalar_float(quantize)}, {quantize, quantize, quantize}},

  // Functions
  {frcp, Float, {given(v_s_rcp_f16, approximate), given(v_s_rcp_f32, approximate)}, {v_rcp_f16, approximate, v_rcp_f64}},
  {frsq, Float, {given(v_s_rsq_f16, approximate), given(v_s_rsq_f32, approximate)}, {v_rsq_f16, approximate, v_rsq_f64}},
  {fsqrt, Float, {given(v_s_sqrt_f16, approximate), given(v_s_sqrt_f32, approximate)}, {v_sqrt_f16, approximate, v_sqrt_f64}},
  {flog2, Float, {given(v_s_log_f16, approximate), given(v_s_log_f32, approximate)}, {v_log_f16, approximate}},
  {fexp2, Float, {given(v_s_exp_f16, approximate), v_s_exp_f32}, {v_exp_f16, v_exp_f32}},
  {fsin_amd, Float, {}, {half_float(take_sine), take_sine}},
  {fcos_amd, Float, {}, {half_float(take_sine), take_sine}},

  // Float comparisons
  {feq, Float, {s_cmp_eq_f16, s_cmp_eq_f32}, {v_cmp_eq_f16, v_cmp_eq_f32, v_cmp_eq_f64}},
  {fneu, Float, {s_cmp_neq_f16, s_cmp_neq_f32}, {v_cmp_neq_f16, v_cmp_neq_f32, v_cmp_neq_f64}},
  {fequ, Float, {s_cmp_nlg_f16, s_cmp_nlg_f32}, {v_cmp_nlg_f16, v_cmp_nlg_f32, v_cmp_nlg_f64}},
  {fneo, Float, {s_cmp_lg_f16, s_cmp_lg_f32}, {v_cmp_lg_f16, v_cmp_lg_f32, v_cmp_lg_f64}},
  {ford, Float, {s_cmp_o_f16, s_cmp_o_f32}, {v_cmp_o_f16, v_cmp_o_f32, v_cmp_o_f64}},
  {funord, Float, {s_cmp_u_f16, s_cmp_u_f32}, {v_cmp_u_f16, v_cmp_u_f32, v_cmp_u_f64}},
  {flt, Float, {s_cmp_lt_f16, s_cmp_lt_f32}, {v_cmp_lt_f16, v_cmp_lt_f32, v_cmp_lt_f64}},
  {fge, Float, {s_cmp_ge_f16, s_cmp_ge_f32}, {v_cmp_ge_f16, v_cmp_ge_f32, v_cmp_ge_f64}},
  {fltu, Float, {s_cmp_nge_f16, s_cmp_nge_f32}, {v_cmp_nge_f16, v_cmp_nge_f32, v_cmp_nge_f64}},
  {fgeu, Float, {s_cmp_nlt_f16, s_cmp_nlt_f32}, {v_cmp_nlt_f16, v_cmp_nlt_f32, v_cmp_nlt_f64}},

  // Conversions. The size is that of the source, unless it is a boolean.
  {b2b32, Never, all(convert_boolean), all(convert_boolean)},
  {b2i8, Never, all(convert_boolean), all(convert_boolean)},
  {b2i16, Never, all(convert_boolean), all(convert_boolean)},
  {b2i32, Never, all(convert_boolean), all(convert_boolean)},
  {b2i64, Never, all(convert_boolean), all(convert_boolean)},
  {b2f16, Never, all(convert_boolean), all(convert_boolean)},
  {b2f32, Never, all(convert_boolean), all(convert_boolean)},
  {b2f64, Never, all(convert_boolean), all(convert_boolean)},
  {i2i8, Never, all(resize), all(resize)},
  {i2i16, Never, all(resize), all(resize)},
  {i2i32, Never, all(resize), all(resize)},
  {i2i64, Never, all(resize), all(resize)},
  {u2u8, Never, all(resize), all(resize)},
  {u2u16, Never, all(resize), all(resize)},
  {u2u32, Never, all(resize), all(resize)},
  {u2u64, Never, all(resize), all(resize)},
  {i2f16, Sign, {{}, scalar_float(integer_to_half)}, {given(v_cvt_f16_i16, {v_cvt_f16_i16, byte_to_half}), integer_to_half, integer_to_half}},
  {u2f16, Zero, {{}, scalar_float(integer_to_half)}, {given(v_cvt_f16_u16, {v_cvt_f16_u16, byte_to_half}), integer_to_half, integer_to_half}},
  {i2f32, Sign, {{}, s_cvt_f32_i32}, {{}, v_cvt_f32_i32, wide_to_single}},
  {u2f32, Zero, {{}, s_cvt_f32_u32}, {{}, v_cvt_f32_u32, wide_to_single}},
  {i2f64, Sign, {}, {{}, v_cvt_f64_i32, wide_to_double}},
  {u2f64, Zero, {}, {{}, v_cvt_f64_u32, wide_to_double}},
  {f2i8, Float, {{}, s_cvt_i32_f32}, {v_cvt_i16_f16, v_cvt_i32_f32, v_cvt_i32_f64}},
  {f2u8, Float, {{}, s_cvt_u32_f32}, {v_cvt_u16_f16, v_cvt_u32_f32, v_cvt_u32_f64}},
  {f2i16, Float, {{}, s_cvt_i32_f32}, {v_cvt_i16_f16, v_cvt_i32_f32, v_cvt_i32_f64}},
  {f2u16, Float, {{}, s_cvt_u32_f32}, {v_cvt_u16_f16, v_cvt_u32_f32, v_cvt_u32_f64}},
  {f2i32, Float, {{}, s_cvt_i32_f32}, {{}, v_cvt_i32_f32, v_cvt_i32_f64}},
  {f2u32, Float, {{}, s_cvt_u32_f32}, {{}, v_cvt_u32_f32, v_cvt_u32_f64}},
  {f2i64, Never, {}, all(float_to_wide)},
  {f2u64, Never, {}, all(float_to_wide)},
  {f2f16, Never, {keep, s_cvt_f16_f32}, {keep, v_cvt_f16_f32, round_to_half}},
  {f2f16_rtne, Never, {keep, scalar_float(round_to_half)}, {keep, round_to_half, round_to_half}},
  {f2f16_rtz, Never, {keep, scalar_float(round_to_half)}, {keep, round_to_half, round_to_half}},
  {f2f32, Never, {s_cvt_f32_f16, keep}, {v_cvt_f32_f16, keep, v_cvt_f32_f64}},
  {f2f64, Float, {{}, {}, keep}, {{}, v_cvt_f64_f32, keep}},
  {pack_half_2x16_split, Never, all(scalar_float(pack_halves)), all(pack_halves)},
  {pack_half_2x16_rtz_split, Never, all(s_cvt_pk_rtz_f16_f32), all({v_cvt_pkrtz_f16_f32, v_cvt_pkrtz_f16_f32_e64})},
  {unpack_half_2x16_split_x, Never, all(s_cvt_f32_f16), all(unpack_half)},
  {unpack_half_2x16_split_y, Never, all(s_cvt_hi_f32_f16), all(unpack_half)},
  {pack_unorm_2x16, Float, {}, {v_cvt_pknorm_u16_f16, v_cvt_pknorm_u16_f32}},
  {pack_snorm_2x16, Float, {}, {v_cvt_pknorm_i16_f16, v_cvt_pknorm_i16_f32}},
  {pack_uint_2x16, Never, {}, all(v_cvt_pk_u16_u32)},
  {pack_sint_2x16, Never, {}, all(v_cvt_pk_i16_i32)},
};
// clang-format on

constexpr auto row_numbers = [] {
  constexpr nir::Op ops[] = {
#define OP(name, ...) nir::Op::name,
#include "compiler/nir/ops/all.def"
#undef OP
  };
  static_assert(std::size(rows) <= UINT8_MAX);
  std::array<uint8_t, std::size(ops)> numbers{};
  for (size_t row = 1; row < std::size(rows); ++row)
    numbers[static_cast<size_t>(rows[row].op)] = static_cast<uint8_t>(row);
  return numbers;
}();

}  // namespace

const Row& row_of(nir::Op op) { return rows[row_numbers[static_cast<size_t>(op)]]; }

bool has_way(nir::Op op, unsigned bits, bool is_vector, const Target& target) {
  if (bits < 16 && nir::info_of(op).source(0).base == nir::BaseType::Float) return false;
  if (bits == 1) return is_boolean_operation(op);
  const Row& row = row_of(op);
  const Way& way = row.way(is_vector, bits);
  return way.has_recipe_for(target) || way.opcode_for(target, bits) != none ||
         (bits < 32 && row.widening != Never && has_way(op, 32, is_vector, target));
}

}  // namespace aco::isel::alu
