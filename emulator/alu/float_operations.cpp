// Operations with a float among their sources or as their result. The hardware's transcendental functions are within
// an ulp or so of these, which are correctly rounded.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "compiler/support/arithmetic.h"
#include "emulator/alu/operation.h"

namespace aco::emulator {
namespace {

using enum Opcode;
using A = Arguments&;
using Int = int64_t;

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double unfused(const FloatFormat& format, double x, double y, double z) {
  return format.add(format.round(format.multiply(x, y)), z);
}

/// A compiler may fuse a product and a sum, so unless the result must be exact, fused forms round twice as well.
double fused(A a, double x, double y, double z) {
  return a.is_exact ? a.format.fused_multiply_add(x, y, z) : unfused(a.format, x, y, z);
}

/// v_mad and v_mac flush denormals in any mode.
double mad(A a, double x, double y, double z) {
  const FloatFormat format = a.format.with_denormals(false);
  return format.round(unfused(format, format.round(x), format.round(y), format.round(z)));
}

/// In Direct3D 9, zero times anything is zero.
bool has_zero_factor(A a) { return a.f[0] == 0 || a.f[1] == 0; }

double minimum(double x, double y) { return std::isunordered(x, y) ? not_a_number : min_number(x, y); }
double maximum(double x, double y) { return std::isunordered(x, y) ? not_a_number : max_number(x, y); }

double median(A a) {
  const auto [x, y, z] = a.f;
  if (std::isunordered(x, y) || std::isnan(z)) return min_number(min_number(x, y), z);
  return max_number(min_number(x, y), min_number(max_number(x, y), z));
}

double fraction(A a) {
  const double below_one = 1 - std::ldexp(0.5, -static_cast<int>(a.format.fraction_bits()));
  const double rest = a.f[0] - std::floor(a.f[0]);
  return rest > below_one ? below_one : rest;
}

/// Sine and cosine take their angle in turns.
double radians(double turns) { return 2 * std::numbers::pi * std::remainder(turns, 1); }

int exponent_of(double value) {
  int exponent = 0;
  if (std::isfinite(value)) std::frexp(value, &exponent);
  return exponent;
}

Int saturated(double value, unsigned bits, bool is_signed) {
  const auto highest = static_cast<double>(low_bits(bits - is_signed));
  return std::isnan(value) ? 0 : static_cast<Int>(std::clamp(value, is_signed ? -highest - 1 : 0, highest));
}

template <typename Converter>
Int pack(A a, Converter convert) {
  return static_cast<Int>((convert(a.f[0]) & 0xffff) | (convert(a.f[1]) & 0xffff) << 16);
}

Int normalised(double value, bool is_signed) {
  const double scale = is_signed ? INT16_MAX : UINT16_MAX;
  return saturated(std::nearbyint(std::clamp(value, -1.0, 1.0) * scale), 16, is_signed);
}

Int insert_byte(A a) {
  const unsigned first = a.u[1] % 4 * 8;
  const Rounding rounding = a.mode.round32;
  const double whole = rounding == Rounding::NearestEven ? std::nearbyint(a.f[0])
                       : rounding == Rounding::Up        ? std::ceil(a.f[0])
                                                         : std::floor(a.f[0]);
  return (a.n[2] & ~(Int{0xff} << first)) | saturated(whole, 8, false) << first;
}

/// The bit for the value's class in the mask: NaNs, then from negative infinity up.
Int is_in_class(A a) {
  const double value = a.format.with_denormals(true).decode(a.u[0]);
  const bool is_quiet = a.u[0] >> (a.format.fraction_bits() - 1) & 1;
  const unsigned size = std::isinf(value) ? 3 : value == 0 ? 0 : a.format.is_denormal(value) ? 1 : 2;
  return a.n[1] >> (std::isnan(value) ? is_quiet : std::signbit(value) ? 5 - size : 6 + size) & 1;
}

double dot_of_halves(A a) {
  const FloatFormat half = FloatFormat(16, a.mode).with_denormals(true);
  return half.decode(a.u[0] & 0xffff) * half.decode(a.u[1] & 0xffff) +
         half.decode(a.u[0] >> 16) * half.decode(a.u[1] >> 16) + a.f[2];
}

/// A bf16 is the upper half of an f32.
double dot_of_brain_floats(A a) {
  const auto part = [](uint64_t bits, unsigned half) {
    return FloatFormat(32, {}).decode((bits >> 16 * half & 0xffff) << 16);
  };
  return part(a.u[0], 0) * part(a.u[1], 0) + part(a.u[0], 1) * part(a.u[1], 1) + a.f[2];
}

// gfx6 and gfx7 have functions that give the greatest finite number, or zero, instead of an infinity.
double kept_finite(A a, double value) {
  const double greatest = a.bits == 64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
  return std::isinf(value) ? std::copysign(greatest, value) : value;
}
double finite_or_zero(double value) { return std::isinf(value) ? std::copysign(0, value) : value; }

/// v_trig_preop: 53 bits of 2/pi, from the segment that the second source counts. For a large angle the segments start
/// later, since the bits before would add only whole turns, and for the largest they are scaled to stay normal.
double segment_of_two_over_pi(A a) {
  static constexpr uint64_t two_over_pi[] = {
      0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
      0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
      0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  constexpr int known_bits = 1201;
  constexpr int segment_bits = 53;
  const int biased_exponent = static_cast<int>(a.u[0] >> 52 & 0x7ff);
  const int first = static_cast<int>(a.u[1] % 32) * segment_bits + std::max(biased_exponent - 1077, 0);
  uint64_t segment = 0;
  for (int bit = first; bit < first + segment_bits; ++bit)
    segment = segment << 1 | (bit < known_bits ? two_over_pi[bit / 64] >> (63 - bit % 64) & 1 : 0);
  return std::ldexp(static_cast<double>(segment), (biased_exponent >= 1968 ? 128 : 0) - first - segment_bits);
}

// ---- Cube maps ----

struct CubeFace {
  double id;
  double s;
  double t;
  double major_axis;
};

CubeFace cube_face(A a) {
  const auto [x, y, z] = a.f;
  if (std::fabs(z) >= std::fabs(x) && std::fabs(z) >= std::fabs(y))
    return z < 0 ? CubeFace{5, -x, -y, z} : CubeFace{4, x, -y, z};
  if (std::fabs(y) >= std::fabs(x)) return y < 0 ? CubeFace{3, x, -z, y} : CubeFace{2, x, z, y};
  return x < 0 ? CubeFace{1, z, -y, x} : CubeFace{0, -z, -y, x};
}

// ---- Division ----
// v_div_scale moves numerator and denominator into a range where Newton's method is exact, v_div_fmas moves the
// quotient back, and v_div_fixup deals with zeros, infinities and NaNs.

int division_scale(A a) { return a.bits == 64 ? 128 : 64; }

double scale_for_division(A a) {
  const auto [value, denominator, numerator] = a.f;
  const bool is_wide = a.bits == 64;
  const auto scaled_if = [&, value = value](bool wanted, int sign) {
    return wanted ? std::ldexp(value, sign * division_scale(a)) : value;
  };
  const auto is_tiny = [&](int exponent) { return exponent <= a.format.least_exponent(); };
  a.flag = false;
  if (numerator == 0 || denominator == 0) return not_a_number;
  const int gap = exponent_of(numerator) - exponent_of(denominator);
  const bool has_tiny_reciprocal = a.format.is_denormal(1 / denominator);
  const bool has_tiny_quotient =
      is_tiny(gap - 1) && std::fabs(numerator / denominator) < std::ldexp(1, a.format.least_exponent());
  a.flag = gap >= (is_wide ? 768 : 96) || (has_tiny_quotient && !a.format.is_denormal(denominator));
  if (gap >= (is_wide ? 768 : 96)) return scaled_if(value == denominator, 1);
  if (a.format.is_denormal(denominator)) return scaled_if(true, 1);
  if (has_tiny_reciprocal) return scaled_if(!has_tiny_quotient || value == denominator, -1);
  if (has_tiny_quotient) return scaled_if(value == numerator, 1);
  return scaled_if(is_tiny(exponent_of(numerator) - static_cast<int>(a.format.fraction_bits()) - 1), 1);
}

double unscale_quotient(A a) {
  const double quotient = fused(a, a.f[0], a.f[1], a.f[2]);
  if (!a.condition) return quotient;
  const int scale = std::fabs(a.f[2]) >= 2 ? division_scale(a) : -division_scale(a);
  const double result = std::ldexp(quotient, scale);
  // The hardware rounds only once. Where scaling to a denormal double meets a tie, what the sum dropped decides it.
  const double rest = quotient - std::ldexp(result, -scale);
  const bool is_tie = scale < 0 && std::fabs(rest) == std::ldexp(std::numeric_limits<double>::denorm_min(), -scale - 1);
  const double dropped = std::fma(a.f[0], a.f[1], a.f[2] - quotient);
  return is_tie && dropped != 0 && (dropped < 0) == (rest < 0) ? std::ldexp(quotient + rest, scale) : result;
}

double fix_quotient(A a) {
  const auto [quotient, denominator, numerator] = a.f;
  const bool is_special =
      !std::isfinite(denominator) || !std::isfinite(numerator) || denominator == 0 || numerator == 0;
  const double plain = numerator / denominator;
  return is_special || std::isnan(quotient) ? plain : std::copysign(quotient, plain);
}

// clang-format off
constexpr Operation operations[] = {
  // Arithmetic
  {{v_add_f16, v_add_f32, v_add_f64, v_add_f64_e64, v_pk_add_f16, v_dual_add_f32, s_add_f16, s_add_f32},
   [](A a) { return a.format.add(a.f[0], a.f[1]); }},
  {{v_sub_f16, v_sub_f32, v_dual_sub_f32, s_sub_f16, s_sub_f32}, [](A a) { return a.format.add(a.f[0], -a.f[1]); }},
  {{v_subrev_f16, v_subrev_f32, v_dual_subrev_f32}, [](A a) { return a.format.add(a.f[1], -a.f[0]); }},
  {{v_mul_f16, v_mul_f32, v_mul_f64, v_mul_f64_e64, v_pk_mul_f16, v_dual_mul_f32, s_mul_f16, s_mul_f32},
   [](A a) { return a.format.multiply(a.f[0], a.f[1]); }},
  {{v_fma_f16, v_fma_legacy_f16, v_fma_f32, v_fma_f64, v_pk_fma_f16, v_fma_mix_f32, v_fma_mixlo_f16, v_fma_mixhi_f16,
    v_fmaak_f16, v_fmaak_f32, v_dual_fmaak_f32, s_fmaak_f32},
   [](A a) { return fused(a, a.f[0], a.f[1], a.f[2]); }},
  {{v_fmac_f16, v_fmac_f32, v_pk_fmac_f16, v_dual_fmac_f32, s_fmac_f16, s_fmac_f32}, [](A a) { return fused(a, a.f[0], a.f[1], a.f[2]); }},
  {{v_fmamk_f16, v_fmamk_f32, v_dual_fmamk_f32, s_fmamk_f32}, [](A a) { return fused(a, a.f[0], a.f[2], a.f[1]); }},
  {{v_mad_f16, v_mad_legacy_f16, v_mad_f32, v_mac_f16, v_mac_f32, v_madak_f16, v_madak_f32}, [](A a) { return mad(a, a.f[0], a.f[1], a.f[2]); }},
  {{v_madmk_f16, v_madmk_f32}, [](A a) { return mad(a, a.f[0], a.f[2], a.f[1]); }},
  {{v_mul_legacy_f32, v_dual_mul_dx9_zero_f32}, [](A a) { return has_zero_factor(a) ? 0 : a.f[0] * a.f[1]; }},
  {{v_mad_legacy_f32, v_mac_legacy_f32}, [](A a) { return has_zero_factor(a) ? mad(a, 0, 0, a.f[2]) : mad(a, a.f[0], a.f[1], a.f[2]); }},
  {{v_fma_legacy_f32, v_fmac_legacy_f32}, [](A a) { return has_zero_factor(a) ? a.f[2] + 0 : fused(a, a.f[0], a.f[1], a.f[2]); }},
  {{v_dot2_f32_f16, v_dot2c_f32_f16, v_dual_dot2acc_f32_f16, v_dot2_f16_f16}, dot_of_halves},
  {{v_dot2_f32_bf16, v_dual_dot2acc_f32_bf16}, dot_of_brain_floats},
  {{v_div_scale_f32, v_div_scale_f64}, scale_for_division},
  {{v_div_fmas_f32, v_div_fmas_f64}, unscale_quotient},
  {{v_div_fixup_f16, v_div_fixup_legacy_f16, v_div_fixup_f32, v_div_fixup_f64}, fix_quotient},

  // Order
  {{v_min_f16, v_min_f32, v_min_f64, v_min_f64_e64, v_pk_min_f16, v_dual_min_f32, s_min_f16, s_min_f32}, [](A a) { return min_number(a.f[0], a.f[1]); }},
  {{v_max_f16, v_max_f32, v_max_f64, v_max_f64_e64, v_pk_max_f16, v_dual_max_f32, s_max_f16, s_max_f32}, [](A a) { return max_number(a.f[0], a.f[1]); }},
  {{v_min3_f16, v_min3_f32}, [](A a) { return min_number(min_number(a.f[0], a.f[1]), a.f[2]); }},
  {{v_max3_f16, v_max3_f32}, [](A a) { return max_number(max_number(a.f[0], a.f[1]), a.f[2]); }},
  {{v_minmax_f16, v_minmax_f32}, [](A a) { return max_number(min_number(a.f[0], a.f[1]), a.f[2]); }},
  {{v_maxmin_f16, v_maxmin_f32}, [](A a) { return min_number(max_number(a.f[0], a.f[1]), a.f[2]); }},
  {{v_med3_f16, v_med3_f32}, median},
  {{v_minimum_f16, v_minimum_f32, v_minimum_f64, v_pk_minimum_f16, s_minimum_f16, s_minimum_f32}, [](A a) { return minimum(a.f[0], a.f[1]); }},
  {{v_maximum_f16, v_maximum_f32, v_maximum_f64, v_pk_maximum_f16, s_maximum_f16, s_maximum_f32}, [](A a) { return maximum(a.f[0], a.f[1]); }},
  {{v_minimum3_f16, v_minimum3_f32}, [](A a) { return minimum(minimum(a.f[0], a.f[1]), a.f[2]); }},
  {{v_maximum3_f16, v_maximum3_f32}, [](A a) { return maximum(maximum(a.f[0], a.f[1]), a.f[2]); }},
  {{v_minimummaximum_f16, v_minimummaximum_f32}, [](A a) { return maximum(minimum(a.f[0], a.f[1]), a.f[2]); }},
  {{v_maximumminimum_f16, v_maximumminimum_f32}, [](A a) { return minimum(maximum(a.f[0], a.f[1]), a.f[2]); }},
  {{v_min_legacy_f32}, [](A a) { return a.f[0] < a.f[1] ? a.f[0] : a.f[1]; }},
  {{v_max_legacy_f32}, [](A a) { return a.f[0] >= a.f[1] ? a.f[0] : a.f[1]; }},
  {{v_cmp_class_f16, v_cmp_class_f32, v_cmp_class_f64, v_cmpx_class_f16, v_cmpx_class_f32, v_cmpx_class_f64}, is_in_class},

  // Parts of a number
  {{v_trunc_f16, v_trunc_f32, v_trunc_f64, s_trunc_f16, s_trunc_f32}, [](A a) { return std::trunc(a.f[0]); }},
  {{v_ceil_f16, v_ceil_f32, v_ceil_f64, s_ceil_f16, s_ceil_f32}, [](A a) { return std::ceil(a.f[0]); }},
  {{v_floor_f16, v_floor_f32, v_floor_f64, s_floor_f16, s_floor_f32}, [](A a) { return std::floor(a.f[0]); }},
  {{v_rndne_f16, v_rndne_f32, v_rndne_f64, s_rndne_f16, s_rndne_f32}, [](A a) { return std::nearbyint(a.f[0]); }},
  {{v_fract_f16, v_fract_f32, v_fract_f64}, fraction},
  {{v_frexp_mant_f16, v_frexp_mant_f32, v_frexp_mant_f64}, [](A a) { return std::ldexp(a.f[0], -exponent_of(a.f[0])); }},
  {{v_frexp_exp_i16_f16, v_frexp_exp_i32_f32, v_frexp_exp_i32_f64}, [](A a) { return Int{exponent_of(a.f[0])}; }},
  {{v_ldexp_f16, v_ldexp_f32, v_ldexp_f64},
   [](A a) { return std::ldexp(a.f[0], static_cast<int>(a.bits == 64 ? sign_extend(a.u[1], 32) : std::clamp<Int>(sign_extend(a.u[1], a.bits), -512, 512))); }},

  // Functions
  {{v_rcp_f16, v_rcp_f32, v_rcp_iflag_f32, v_rcp_f64, v_s_rcp_f16, v_s_rcp_f32}, [](A a) { return 1 / a.f[0]; }},
  {{v_rsq_f16, v_rsq_f32, v_rsq_f64, v_s_rsq_f16, v_s_rsq_f32}, [](A a) { return 1 / std::sqrt(a.f[0]); }},
  {{v_sqrt_f16, v_sqrt_f32, v_sqrt_f64, v_s_sqrt_f16, v_s_sqrt_f32}, [](A a) { return std::sqrt(a.f[0]); }},
  {{v_exp_f16, v_exp_f32, v_exp_legacy_f32, v_s_exp_f16, v_s_exp_f32}, [](A a) { return std::exp2(a.f[0]); }},
  {{v_log_f16, v_log_f32, v_log_legacy_f32, v_s_log_f16, v_s_log_f32}, [](A a) { return std::log2(a.f[0]); }},
  {{v_sin_f16, v_sin_f32}, [](A a) { return std::sin(radians(a.f[0])); }},
  {{v_cos_f16, v_cos_f32}, [](A a) { return std::cos(radians(a.f[0])); }},
  {{v_trig_preop_f64}, segment_of_two_over_pi},
  {{v_rcp_clamp_f32, v_rcp_clamp_f64}, [](A a) { return kept_finite(a, a.format.round(1 / a.f[0])); }},
  {{v_rsq_clamp_f32, v_rsq_clamp_f64}, [](A a) { return kept_finite(a, 1 / std::sqrt(a.f[0])); }},
  {{v_log_clamp_f32}, [](A a) { return kept_finite(a, std::log2(a.f[0])); }},
  {{v_rcp_legacy_f32}, [](A a) { return finite_or_zero(1 / a.f[0]); }},
  {{v_rsq_legacy_f32}, [](A a) { return finite_or_zero(1 / std::sqrt(a.f[0])); }},
  {{v_cubeid_f32}, [](A a) { return cube_face(a).id; }},
  {{v_cubesc_f32}, [](A a) { return cube_face(a).s; }},
  {{v_cubetc_f32}, [](A a) { return cube_face(a).t; }},
  {{v_cubema_f32}, [](A a) { return 2 * cube_face(a).major_axis; }},

  // Conversions
  {{v_cvt_f16_f32, v_cvt_f32_f16, v_cvt_f32_f64, v_cvt_f64_f32, s_cvt_f16_f32, s_cvt_f32_f16, p_v_cvt_f16_f32_rtne, p_s_cvt_f16_f32_rtne},
   [](A a) { return a.f[0]; }},
  {{s_cvt_hi_f32_f16}, [](A a) { return FloatFormat(16, a.mode).decode(a.u[0] >> 16); }},
  {{v_cvt_f16_i16, v_cvt_f16_u16, v_cvt_f32_i32, v_cvt_f32_u32, v_cvt_f64_i32, v_cvt_f64_u32, s_cvt_f32_i32, s_cvt_f32_u32},
   [](A a) { return static_cast<double>(a.n[0]); }},
  {{v_cvt_f32_ubyte0}, [](A a) { return static_cast<double>(a.u[0] & 0xff); }, 0xff},
  {{v_cvt_f32_ubyte1}, [](A a) { return static_cast<double>(a.u[0] >> 8 & 0xff); }, 0xff00},
  {{v_cvt_f32_ubyte2}, [](A a) { return static_cast<double>(a.u[0] >> 16 & 0xff); }, 0xff0000},
  {{v_cvt_f32_ubyte3}, [](A a) { return static_cast<double>(a.u[0] >> 24); }, 0xff000000},
  {{v_cvt_off_f32_i4}, [](A a) { return static_cast<double>(sign_extend(a.u[0], 4)) / 16; }},
  {{v_cvt_i16_f16, v_cvt_u16_f16, v_cvt_i32_f32, v_cvt_u32_f32, v_cvt_i32_f64, v_cvt_u32_f64, s_cvt_i32_f32, s_cvt_u32_f32},
   [](A a) { return saturated(a.f[0], a.bits, a.is_signed); }},
  {{v_cvt_flr_i32_f32}, [](A a) { return saturated(std::floor(a.f[0]), 32, true); }},
  {{v_cvt_rpi_i32_f32}, [](A a) { return saturated(std::floor(a.f[0] + 0.5), 32, true); }},
  {{v_cvt_norm_i16_f16, v_cvt_norm_u16_f16}, [](A a) { return normalised(a.f[0], a.is_signed); }},
  {{v_cvt_pkrtz_f16_f32, v_cvt_pkrtz_f16_f32_e64, s_cvt_pk_rtz_f16_f32},
   [](A a) { return pack(a, [&](double x) { return FloatFormat(16, a.mode).rounding(Rounding::TowardZero).encode(x); }); }},
  {{v_cvt_pknorm_i16_f16, v_cvt_pknorm_u16_f16, v_cvt_pknorm_i16_f32, v_cvt_pknorm_u16_f32},
   [](A a) { return pack(a, [&](double x) { return normalised(x, a.is_signed); }); }},
  {{v_cvt_pk_i16_f32, v_cvt_pk_u16_f32}, [](A a) { return pack(a, [&](double x) { return saturated(x, 16, a.is_signed); }); }},
  {{p_v_cvt_pk_u8_f32}, [](A a) { return saturated(a.f[0], 8, false); }},
  {{v_cvt_pk_u8_f32, v_cvt_pkaccum_u8_f32}, insert_byte, Spread::Inserting},
  // It flushes denormals as the mode says, but passes any other bits.
  {{v_pack_b32_f16}, [](A a) { return static_cast<Int>((a.f[0] == 0 ? a.u[0] & 0x8000 : a.u[0]) | (a.f[1] == 0 ? a.u[1] & 0x8000 : a.u[1]) << 16); }, Spread::Bitwise},
};
// clang-format on

}  // namespace

std::span<const Operation> float_operations() { return operations; }

}  // namespace aco::emulator
