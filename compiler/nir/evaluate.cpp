#include "compiler/nir/evaluate.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "compiler/support/arithmetic.h"

namespace aco::nir {
namespace {

using enum Op;
using Result = std::optional<uint64_t>;

constexpr int fraction_bits(unsigned bits) { return bits == 16 ? 10 : bits == 32 ? 23 : 52; }
/// Of the least normal number.
constexpr int least_exponent(unsigned bits) { return bits == 16 ? -14 : bits == 32 ? -126 : -1022; }
constexpr uint64_t infinity_of(unsigned bits) { return low_bits(bits - 1) & ~low_bits(fraction_bits(bits)); }

uint64_t high_product(uint64_t a, uint64_t b) {
  const uint64_t first = (a >> 32) * (b & UINT32_MAX) + ((a & UINT32_MAX) * (b & UINT32_MAX) >> 32);
  const uint64_t second = (a & UINT32_MAX) * (b >> 32) + (first & UINT32_MAX);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

/// Field number `index` of `width` bits.
int64_t field(uint64_t value, unsigned index, unsigned width, bool is_signed = false) {
  value = value >> index * width & low_bits(width);
  return is_signed ? sign_extend(value, width) : static_cast<int64_t>(value);
}

uint64_t clamped(int64_t value, unsigned bits, bool is_signed) {
  const auto highest = static_cast<int64_t>(low_bits(bits - is_signed));
  return std::clamp(value, is_signed ? -highest - 1 : 0, highest) & low_bits(bits);
}

uint64_t sum_of_differences(uint64_t reference, uint64_t bytes, bool skips_zeros) {
  uint64_t sum = 0;
  for (unsigned i = 0; i < 4; ++i)
    if (!skips_zeros || field(reference, i, 8) != 0) sum += std::abs(field(reference, i, 8) - field(bytes, i, 8));
  return sum;
}

/// Each function knows one group of operations, and gives nothing for the others. Results may have garbage above them.
class Evaluation {
public:
  Evaluation(Op op, unsigned bits, std::span<const uint64_t> sources, FloatMode mode, unsigned component)
      : op_(op),
        info_(info_of(op)),
        bits_(info_.source(0).bits > 1 ? info_.source(0).bits : bits),
        result_bits_(info_.result.bits == Slot::shared ? bits : info_.result.bits),
        sources_(sources),
        mode_(mode),
        component_(component) {}

  Result run() const {
    static constexpr Result (Evaluation::* groups[])() const = {
        &Evaluation::move,   &Evaluation::sum,        &Evaluation::product,        &Evaluation::quotient,
        &Evaluation::logic,  &Evaluation::bit_field,  &Evaluation::comparison,     &Evaluation::conversion,
        &Evaluation::packed, &Evaluation::float_part, &Evaluation::float_function,
    };
    for (const auto group : groups)
      if (const Result result = (this->*group)()) return *result & low_bits(result_bits_);
    return std::nullopt;
  }

private:
  uint64_t u(size_t i) const { return i < sources_.size() ? sources_[i] : 0; }
  int64_t s(size_t i) const { return sign_extend(u(i), bits_); }
  double f(size_t i) const { return read_float(u(i), bits_); }

  Denormals denormals(unsigned bits) const { return bits == 32 ? mode_.denormals32 : mode_.denormals16_64; }
  Rounding rounding(unsigned bits) const { return bits == 32 ? mode_.round32 : mode_.round16_64; }
  static uint64_t flushed(uint64_t pattern, unsigned bits) {
    return pattern & infinity_of(bits) ? pattern : pattern & ~low_bits(bits - 1);
  }
  double read_float(uint64_t pattern, unsigned bits) const {
    if (bits < 16) return 0;
    const bool is_kept = denormals(bits) == Denormals::Keep || denormals(bits) == Denormals::KeepInputs;
    return decode_float(is_kept ? pattern : flushed(pattern, bits), bits);
  }
  uint64_t write_float(double value, unsigned bits, Rounding rounding) const {
    const bool is_kept = denormals(bits) == Denormals::Keep || denormals(bits) == Denormals::KeepResults;
    const uint64_t pattern = encode_float(value, bits, rounding);
    return is_kept ? pattern : flushed(pattern, bits);
  }
  /// For a value that has not been rounded yet.
  uint64_t exact(double value) const { return write_float(value, result_bits_, rounding(result_bits_)); }
  /// For a value that the host has rounded to a double.
  Result nearest(double value) const {
    return rounding(result_bits_) == Rounding::NearestEven ? Result(exact(value)) : std::nullopt;
  }

  Result move() const {
    if (info_.has(Property::Gathers)) return u(component_);
    uint64_t whole = 0;
    switch (op_) {
    case mov: return u(0);
    case bcsel: return u(0) ? u(1) : u(2);
    case pack_32_2x16:
    case pack_32_2x16_split:
    case pack_32_4x8:
    case pack_64_2x32:
    case pack_64_2x32_split:
    case pack_64_4x16:
      for (size_t i = 0; i < sources_.size(); ++i)
        whole |= u(i) << i * bits_;
      return whole;
    case unpack_32_2x16:
    case unpack_32_4x8:
    case unpack_64_2x32:
    case unpack_64_4x16: return u(0) >> component_ * result_bits_;
    case unpack_32_2x16_split_x:
    case unpack_64_2x32_split_x: return u(0);
    case unpack_32_2x16_split_y:
    case unpack_64_2x32_split_y: return u(0) >> result_bits_;
    default: return std::nullopt;
    }
  }

  Result sum() const {
    const uint64_t a = u(0);
    const uint64_t b = u(1);
    const bool carries = b > low_bits(bits_) - a;
    const auto highest = static_cast<int64_t>(low_bits(bits_ - 1));
    const int64_t lowest = -highest - 1;
    switch (op_) {
    case ineg: return -a;
    case iabs: return s(0) < 0 ? -a : a;
    case isign: return std::clamp<int64_t>(s(0), -1, 1);
    case iadd: return a + b;
    case isub: return a - b;
    case uadd_carry: return carries;
    case usub_borrow: return a < b;
    case uadd_sat: return carries ? UINT64_MAX : a + b;
    case usub_sat: return a < b ? 0 : a - b;
    case iadd_sat: return (s(1) < 0 ? std::max(s(0), lowest - s(1)) : std::min(s(0), highest - s(1))) + s(1);
    case isub_sat: return (s(1) < 0 ? std::min(s(0), highest + s(1)) : std::max(s(0), lowest + s(1))) - s(1);
    case uhadd: return (a >> 1) + (b >> 1) + (a & b & 1);
    case urhadd: return (a >> 1) + (b >> 1) + ((a | b) & 1);
    case ihadd: return (s(0) >> 1) + (s(1) >> 1) + (a & b & 1);
    case irhadd: return (s(0) >> 1) + (s(1) >> 1) + ((a | b) & 1);
    case imin: return std::min(s(0), s(1));
    case imax: return std::max(s(0), s(1));
    case umin: return std::min(a, b);
    case umax: return std::max(a, b);
    case sad_u8x4: return sum_of_differences(a, b, false) + u(2);
    case msad_4x8: return sum_of_differences(a, b, true) + u(2);
    case mqsad_4x8: return sum_of_differences(a, (u(2) << 32 | b) >> 8 * component_, true) + u(3 + component_);
    default: return std::nullopt;
    }
  }

  int64_t dot(unsigned width, bool is_first_signed, bool is_second_signed) const {
    int64_t total = field(u(2), 0, 32, is_first_signed);
    for (unsigned i = 0; i < 32 / width; ++i)
      total += field(u(0), i, width, is_first_signed) * field(u(1), i, width, is_second_signed);
    return total;
  }

  Result product() const {
    switch (op_) {
    case imul:
    case umul_2x32_64: return u(0) * u(1);
    case imul_2x32_64: return s(0) * s(1);
    case umul24: return field(u(0), 0, 24) * field(u(1), 0, 24);
    case imul24: return field(u(0), 0, 24, true) * field(u(1), 0, 24, true);
    case umul_high: return bits_ < 64 ? u(0) * u(1) >> bits_ : high_product(u(0), u(1));
    case imul_high:
      if (bits_ < 64) return s(0) * s(1) >> bits_;
      return high_product(u(0), u(1)) - (s(0) < 0 ? u(1) : 0) - (s(1) < 0 ? u(0) : 0);
    case udot_4x8_uadd: return dot(8, false, false);
    case sdot_4x8_iadd: return dot(8, true, true);
    case sudot_4x8_iadd: return dot(8, true, false);
    case udot_2x16_uadd: return dot(16, false, false);
    case sdot_2x16_iadd: return dot(16, true, true);
    case udot_4x8_uadd_sat: return clamped(dot(8, false, false), 32, false);
    case sdot_4x8_iadd_sat: return clamped(dot(8, true, true), 32, true);
    case sudot_4x8_iadd_sat: return clamped(dot(8, true, false), 32, true);
    case udot_2x16_uadd_sat: return clamped(dot(16, false, false), 32, false);
    case sdot_2x16_iadd_sat: return clamped(dot(16, true, true), 32, true);
    default: return std::nullopt;
    }
  }

  Result quotient() const {
    if (u(1) == 0) return std::nullopt;
    // The host traps if the least number is divided by -1.
    const auto remainder = [&] { return s(1) == -1 ? 0 : s(0) % s(1); };
    switch (op_) {
    case udiv: return u(0) / u(1);
    case umod: return u(0) % u(1);
    case idiv: return s(1) == -1 ? -u(0) : s(0) / s(1);
    case irem: return remainder();
    case imod: return remainder() != 0 && (s(0) < 0) != (s(1) < 0) ? remainder() + s(1) : remainder();
    default: return std::nullopt;
    }
  }

  Result logic() const {
    const uint64_t a = u(0);
    const uint64_t count = u(1) % bits_;
    // The position of the highest bit that is set, or that differs from the sign; -1 if there is none.
    const bool is_negative = info_.source(0).base == BaseType::Int && s(0) < 0;
    const int highest = static_cast<int>(std::bit_width(is_negative ? ~a & low_bits(bits_) : a)) - 1;
    uint64_t reversed = 0;
    switch (op_) {
    case inot: return ~a;
    case iand: return a & u(1);
    case ior: return a | u(1);
    case ixor: return a ^ u(1);
    case bitfield_select: return (a & u(1)) | (~a & u(2));
    case ishl: return a << count;
    case ushr: return a >> count;
    case ishr: return s(0) >> count;
    case shfr: return (a << 32 | u(1)) >> u(2) % 32;
    case alignbyte_amd: return (a << 32 | u(1)) >> u(2) % 4 * 8;
    case bitz: return ~a >> count;
    case bitnz: return a >> count;
    case bit_count: return std::popcount(a);
    case find_lsb: return a ? std::countr_zero(a) : -1;
    case ufind_msb:
    case ifind_msb: return highest;
    case ufind_msb_rev:
    case ifind_msb_rev: return highest < 0 ? highest : static_cast<int>(bits_) - 1 - highest;
    case uclz: return 31 - highest;
    case bitfield_reverse:
      for (unsigned i = 0; i < bits_; ++i)
        reversed = reversed << 1 | (a >> i & 1);
      return reversed;
    default: return std::nullopt;
    }
  }

  /// A field that would reach beyond 32 bits ends there.
  uint64_t extracted(uint64_t offset, uint64_t width) const {
    width = std::min(width, 32 - offset);
    return width == 0 ? 0 : field(u(0) >> offset, 0, width, info_.source(0).base == BaseType::Int);
  }
  Result numbered_field(unsigned width, bool inserts) const {
    if (u(1) >= bits_ / width) return std::nullopt;
    return inserts ? field(u(0), 0, width) << u(1) * width
                   : field(u(0), u(1), width, info_.source(0).base == BaseType::Int);
  }

  Result bit_field() const {
    switch (op_) {
    case bfm: return low_bits(u(0) % 32) << u(1) % 32;
    case ubfe:
    case ibfe: return extracted(u(1) % 32, u(2) % 32);
    case ubitfield_extract:
    case ibitfield_extract: return u(1) + u(2) <= 32 ? Result(extracted(u(1), u(2))) : std::nullopt;
    case bitfield_insert:
      if (u(2) + u(3) > 32) return std::nullopt;
      return u(0) ^ ((u(0) >> u(2) ^ u(1)) & low_bits(u(3))) << u(2);
    case extract_u8:
    case extract_i8: return numbered_field(8, false);
    case extract_u16:
    case extract_i16: return numbered_field(16, false);
    case insert_u8: return numbered_field(8, true);
    case insert_u16: return numbered_field(16, true);
    default: return std::nullopt;
    }
  }

  Result comparison() const {
    switch (op_) {
    case ieq: return u(0) == u(1);
    case ine: return u(0) != u(1);
    case ilt: return s(0) < s(1);
    case ige: return s(0) >= s(1);
    case ult: return u(0) < u(1);
    case uge: return u(0) >= u(1);
    case feq: return f(0) == f(1);
    case fneu: return f(0) != f(1);
    case fequ: return !std::islessgreater(f(0), f(1));
    case fneo: return std::islessgreater(f(0), f(1));
    case ford: return !std::isunordered(f(0), f(1));
    case funord: return std::isunordered(f(0), f(1));
    case flt: return f(0) < f(1);
    case fge: return f(0) >= f(1);
    case fltu: return !(f(0) >= f(1));
    case fgeu: return !(f(0) < f(1));
    default: return std::nullopt;
    }
  }

  Result integer_to_float(bool is_negative) const {
    uint64_t magnitude = is_negative ? -static_cast<uint64_t>(s(0)) : u(0);
    const double sign = is_negative ? -1 : 1;
    if (magnitude >> 53 && result_bits_ == 64) return nearest(sign * static_cast<double>(magnitude));
    // Bits that no double could hold are gathered into one, which decides ties as they would.
    constexpr uint64_t lost = low_bits(11);
    if (magnitude >> 53 && magnitude & lost) magnitude = (magnitude & ~lost) | (lost + 1);
    return exact(sign * static_cast<double>(magnitude));
  }

  Result float_to_integer(bool is_signed) const {
    const double whole = std::trunc(f(0));
    const double limit = std::ldexp(1, static_cast<int>(result_bits_ - is_signed));
    if (std::isnan(whole) || whole >= limit || whole < (is_signed ? -limit : 0)) return std::nullopt;
    return is_signed ? static_cast<int64_t>(whole) : static_cast<uint64_t>(whole);
  }

  Result conversion() const {
    // clang-format off
    switch (op_) {
    case b2b1: case b2b32: return u(0) ? UINT64_MAX : 0;
    case b2i8: case b2i16: case b2i32: case b2i64: return u(0) != 0;
    case b2f16: case b2f32: case b2f64: return exact(u(0) != 0);
    case i2i8: case i2i16: case i2i32: case i2i64: return s(0);
    case u2u8: case u2u16: case u2u32: case u2u64: return u(0);
    case i2f16: case i2f32: case i2f64: return integer_to_float(s(0) < 0);
    case u2f16: case u2f32: case u2f64: return integer_to_float(false);
    case f2i8: case f2i16: case f2i32: case f2i64: return float_to_integer(true);
    case f2u8: case f2u16: case f2u32: case f2u64: return float_to_integer(false);
    case f2f16: case f2f32: case f2f64: return exact(f(0));
    case f2f16_rtne: return write_float(f(0), 16, Rounding::NearestEven);
    case f2f16_rtz: return write_float(f(0), 16, Rounding::TowardZero);
    default: return std::nullopt;
    }
    // clang-format on
  }

  Result packed() const {
    const auto both = [](const auto& half) { return half(0) | half(1) << 16; };
    const auto normalised = [&](size_t i, bool is_signed) {
      const double value = std::isnan(f(i)) ? 0 : std::clamp(f(i), -1.0, 1.0);
      return clamped(std::llrint(value * (is_signed ? INT16_MAX : UINT16_MAX)), 16, is_signed);
    };
    switch (op_) {
    case pack_half_2x16_split: return both([&](size_t i) { return write_float(f(i), 16, rounding(16)); });
    case pack_half_2x16_rtz_split: return both([&](size_t i) { return write_float(f(i), 16, Rounding::TowardZero); });
    case pack_unorm_2x16: return both([&](size_t i) { return normalised(i, false); });
    case pack_snorm_2x16: return both([&](size_t i) { return normalised(i, true); });
    case pack_uint_2x16: return both([&](size_t i) { return std::min<uint64_t>(u(i), UINT16_MAX); });
    case pack_sint_2x16: return both([&](size_t i) { return clamped(s(i), 16, true); });
    case unpack_half_2x16_split_x: return exact(read_float(u(0) & UINT16_MAX, 16));
    case unpack_half_2x16_split_y: return exact(read_float(u(0) >> 16, 16));
    default: return std::nullopt;
    }
  }

  /// t, s, twice the major axis, and the face. A tie goes to the later axis.
  double cube_coordinate() const {
    const double x = f(0);
    const double y = f(1);
    const double z = f(2);
    const auto pick = [&](std::initializer_list<double> parts) { return parts.begin()[component_]; };
    if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y))
      return z < 0 ? pick({-y, -x, 2 * z, 5}) : pick({-y, x, 2 * z, 4});
    if (std::abs(y) >= std::abs(x)) return y < 0 ? pick({-z, x, 2 * y, 3}) : pick({z, x, 2 * y, 2});
    return x < 0 ? pick({-y, z, 2 * x, 1}) : pick({-y, -z, 2 * x, 0});
  }

  /// Operations that round nothing, or only to the result's size.
  Result float_part() const {
    const double x = f(0);
    const double y = f(1);
    const bool is_first_less = x < y || (x == y && std::signbit(x));
    int exponent = 0;
    const double significand = std::isfinite(x) ? std::frexp(x, &exponent) : x;
    switch (op_) {
    case fneg: return exact(-x);
    case fabs: return exact(std::abs(x));
    case fsat: return exact(x > 0 ? std::min(x, 1.0) : 0);
    case fsign: return std::isnan(x) ? std::nullopt : Result(exact(x == 0 ? 0 : std::copysign(1, x)));
    case fmin: return exact(is_first_less || std::isnan(y) ? x : y);
    case fmax: return exact(is_first_less || std::isnan(x) ? y : x);
    case ftrunc: return exact(std::trunc(x));
    case fceil: return exact(std::ceil(x));
    case ffloor: return exact(std::floor(x));
    case fround_even: return exact(std::nearbyint(x));
    case frexp_sig: return exact(significand);
    case frexp_exp: return exponent;
    case fquantize2f16: return exact(decode_float(flushed(encode_float(x, 16), 16), 16));
    case cube_amd: return exact(cube_coordinate());
    default: return std::nullopt;
    }
  }

  /// A double holds a sum of a product of f16 exactly enough, but not of f32.
  double fused(double x, double y, double z) const {
    if (bits_ == 32) return std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
    return std::fma(x, y, z);
  }

  Result float_function() const {
    const double x = f(0);
    const double y = f(1);
    const auto rounded = [&](double value) { return decode_float(exact(value), bits_); };
    const auto radians = [&] { return 2 * std::numbers::pi * std::remainder(x, 1); };
    switch (op_) {
    case fadd: return nearest(x + y);
    case fsub: return nearest(x - y);
    case fmul: return nearest(x * y);
    case fmulz: return nearest(x == 0 || y == 0 ? 0 : x * y);
    case ffma: return nearest(fused(x, y, f(2)));
    case ffmaz: return nearest(x == 0 || y == 0 ? 0 + f(2) : fused(x, y, f(2)));
    case fdiv: return nearest(x / y);
    case fmod: return nearest(x - rounded(y * std::floor(rounded(x / y))));
    case frem: return nearest(x - rounded(y * std::trunc(rounded(x / y))));
    case flrp: return nearest(rounded(x * rounded(1 - f(2))) + rounded(y * f(2)));
    case ffract: return nearest(x - std::floor(x));
    case ldexp: return nearest(std::ldexp(x, static_cast<int>(sign_extend(u(1), 32))));
    case frcp: return nearest(1 / x);
    case frsq: return nearest(1 / std::sqrt(x));
    case fsqrt: return nearest(std::sqrt(x));
    case fexp2: return nearest(std::exp2(x));
    case flog2: return nearest(std::log2(x));
    case fpow: return x < 0 || (x == 0 && y <= 0) ? std::nullopt : nearest(std::pow(x, y));
    case fsin: return nearest(std::sin(x));
    case fcos: return nearest(std::cos(x));
    case fsin_amd: return nearest(std::sin(radians()));
    case fcos_amd: return nearest(std::cos(radians()));
    default: return std::nullopt;
    }
  }

  Op op_;
  const OpInfo& info_;
  unsigned bits_;  ///< Of the first source that is no condition.
  unsigned result_bits_;
  std::span<const uint64_t> sources_;
  FloatMode mode_;
  unsigned component_;
};

}  // namespace

double decode_float(uint64_t pattern, unsigned bits) {
  if (bits == 64) return std::bit_cast<double>(pattern);
  if (bits == 32) return std::bit_cast<float>(static_cast<uint32_t>(pattern));
  const auto exponent = static_cast<int>(pattern >> 10 & 31);
  const auto fraction = static_cast<double>(pattern & low_bits(10));
  const double special = fraction != 0 ? std::nan("") : HUGE_VAL;
  const double magnitude =
      exponent == 31 ? special : std::ldexp(exponent ? 1024 + fraction : fraction, std::max(exponent, 1) - 25);
  return pattern >> 15 & 1 ? -magnitude : magnitude;
}

uint64_t encode_float(double value, unsigned bits, Rounding rounding) {
  const uint64_t infinity = infinity_of(bits);
  if (std::isnan(value)) return infinity | uint64_t{1} << (fraction_bits(bits) - 1);
  if (bits == 64) return std::bit_cast<uint64_t>(value);
  const uint64_t sign = std::signbit(value) ? uint64_t{1} << (bits - 1) : 0;
  if (std::isinf(value)) return sign | infinity;

  // Counts in units of the last place. The patterns of one sign are in the order of their magnitudes.
  const int exponent = value == 0 ? least_exponent(bits) : std::max(std::ilogb(value), least_exponent(bits));
  const double units = std::ldexp(std::abs(value), fraction_bits(bits) - exponent);
  const bool is_nearest = rounding == Rounding::NearestEven;
  const bool is_outwards = rounding == (sign ? Rounding::Down : Rounding::Up);
  const double whole = is_nearest ? std::nearbyint(units) : is_outwards ? std::ceil(units) : std::floor(units);
  const uint64_t pattern =
      (static_cast<uint64_t>(exponent - least_exponent(bits)) << fraction_bits(bits)) + static_cast<uint64_t>(whole);
  return sign | std::min(pattern, is_nearest || is_outwards ? infinity : infinity - 1);
}

std::optional<uint64_t> evaluate(Op op, unsigned bits, std::span<const uint64_t> sources, FloatMode mode,
                                 unsigned component) {
  if (info_of(op).family != Family::Alu) return std::nullopt;
  return Evaluation(op, bits, sources, mode, component).run();
}

}  // namespace aco::nir
