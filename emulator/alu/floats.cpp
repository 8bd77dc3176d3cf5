#include "emulator/alu/floats.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>

#include "compiler/support/arithmetic.h"

namespace aco::emulator {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// For an exponent of a normal double.
double power_of_two(int exponent) { return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52); }

double decode_half(uint64_t bits) {
  const int exponent = static_cast<int>(bits >> 10 & 31);
  const auto fraction = static_cast<double>(bits & 0x3ff);
  const double magnitude = exponent == 31 ? (fraction != 0 ? std::nan("") : infinity)
                           : exponent     ? (fraction + 1024) * power_of_two(exponent - 25)
                                          : fraction * power_of_two(-24);
  return bits & 0x8000 ? -magnitude : magnitude;
}

/// The host rounds doubles itself, in the mode that it is told.
double host_fma(double a, double b, double c, Rounding rounding) {
  if (rounding == Rounding::NearestEven) return std::fma(a, b, c);
  constexpr int host_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  const volatile double factor = a;  // Keeps the operation between the two calls.
  std::fesetround(host_modes[static_cast<unsigned>(rounding)]);
  const volatile double result = std::fma(factor, b, c);
  std::fesetround(FE_TONEAREST);
  return result;
}

}  // namespace

bool FloatFormat::is_denormal(double value) const {
  const double least_normal = bits_ == 16 ? 0x1p-14 : bits_ == 32 ? 0x1p-126 : 0x1p-1022;
  return value != 0 && std::fabs(value) < least_normal;
}

FloatFormat FloatFormat::rounding(Rounding rounding) const {
  FloatFormat format = *this;
  format.rounding_ = rounding;
  return format;
}

double FloatFormat::decode_any(uint64_t bits) const {
  const double value = bits_ == 32   ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                       : bits_ == 64 ? std::bit_cast<double>(bits)
                                     : decode_half(bits);
  return !keeps_inputs_ && is_denormal(value) ? std::copysign(0, value) : value;
}

uint64_t FloatFormat::encode_any(double value) const {
  const uint64_t sign_bit = uint64_t{1} << (bits_ - 1);
  const uint64_t exponent_field = (sign_bit - 1) & ~low_bits(fraction_bits());
  if (std::isnan(value)) return exponent_field | uint64_t{1} << (fraction_bits() - 1);
  const uint64_t bits = bits_ == 64 ? std::bit_cast<uint64_t>(value)
                        : bits_ == 32 && rounding_ == Rounding::NearestEven
                            ? std::bit_cast<uint32_t>(static_cast<float>(value))
                            : encode_narrow(value);
  return keeps_results_ || bits & exponent_field ? bits : bits & sign_bit;
}

uint64_t FloatFormat::encode_narrow(double value) const {
  const uint64_t sign = uint64_t{std::signbit(value)} << (bits_ - 1);
  const uint64_t infinite = low_bits(bits_ - 1) & ~low_bits(fraction_bits());
  if (value == 0 || std::isinf(value)) return sign | (value == 0 ? 0 : infinite);

  const bool is_nearest = rounding_ == Rounding::NearestEven;
  const bool away_from_zero = rounding_ == (sign ? Rounding::Down : Rounding::Up);
  const int exponent =
      std::max(static_cast<int>(std::bit_cast<uint64_t>(value) >> 52 & 0x7ff) - 1023, least_exponent());
  const double scaled = std::fabs(value) * power_of_two(static_cast<int>(fraction_bits()) - exponent);
  const double significand = is_nearest       ? std::nearbyint(scaled)
                             : away_from_zero ? std::ceil(scaled)
                                              : std::floor(scaled);
  // The leading bit, and any carry from rounding, add to the exponent.
  const uint64_t magnitude =
      (static_cast<uint64_t>(exponent - least_exponent()) << fraction_bits()) + static_cast<uint64_t>(significand);
  return sign | std::min(magnitude, is_nearest || away_from_zero ? infinite : infinite - 1);
}

double FloatFormat::multiply_wide(double a, double b) const {
  return a * b == 0 ? a * b : host_fma(a, b, 0, rounding_);
}

double FloatFormat::fused_multiply_add(double a, double b, double c) const {
  if (bits_ == 64) return host_fma(a, b, c, rounding_);
  // The product of narrow floats is exact. The sum is rounded to odd, so that rounding it again does no harm.
  const double product = a * b;
  const double sum = product + c;
  if (sum == 0 && rounding_ == Rounding::Down) return -(-product - c);
  const double share_of_c = sum - product;
  const double error = (product - (sum - share_of_c)) + (c - share_of_c);
  if (error == 0 || !std::isfinite(sum) || std::bit_cast<uint64_t>(sum) & 1) return sum;
  const auto bits = std::bit_cast<uint64_t>(sum);
  return std::bit_cast<double>((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

double min_number(double a, double b) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; }
double max_number(double a, double b) { return std::isnan(b) || a > b || (a == b && !std::signbit(a)) ? a : b; }

}  // namespace aco::emulator
