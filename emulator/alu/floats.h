// Floating-point arithmetic in the hardware's formats and modes. Every format's values are exact as doubles.
#pragma once

#include <bit>
#include <cstdint>

#include "compiler/ir/shader_info.h"

namespace aco::emulator {

/// f16, f32 or f64 under a float mode.
class FloatFormat {
public:
  FloatFormat(unsigned bits, FloatMode mode) : bits_(bits), rounding_(bits == 32 ? mode.round32 : mode.round16_64) {
    const Denormals denormals = bits == 32 ? mode.denormals32 : mode.denormals16_64;
    keeps_inputs_ = denormals == Denormals::Keep || denormals == Denormals::KeepInputs;
    keeps_results_ = denormals == Denormals::Keep || denormals == Denormals::KeepResults;
  }

  unsigned bits() const { return bits_; }
  unsigned fraction_bits() const { return bits_ == 16 ? 10 : bits_ == 32 ? 23 : 52; }
  /// Of the least normal number.
  int least_exponent() const { return bits_ == 16 ? -14 : bits_ == 32 ? -126 : -1022; }
  bool is_denormal(double value) const;
  bool keeps_denormal_results() const { return keeps_results_; }

  FloatFormat rounding(Rounding rounding) const;
  FloatFormat with_denormals(bool kept) const {
    FloatFormat format = *this;
    format.keeps_inputs_ = format.keeps_results_ = kept;
    return format;
  }

  double decode(uint64_t bits) const {
    const auto single = static_cast<uint32_t>(bits);
    return bits_ == 32 && is_ordinary(single) ? std::bit_cast<float>(single) : decode_any(bits);
  }
  /// Every NaN becomes the positive quiet one.
  uint64_t encode(double value) const {
    const auto single = std::bit_cast<uint32_t>(static_cast<float>(value));
    return bits_ == 32 && rounding_ == Rounding::NearestEven && is_ordinary(single) ? single : encode_any(value);
  }
  double round(double value) const { return with_denormals(true).decode(encode(value)); }

  // These give a double that `encode` turns into the correctly rounded result.
  double add(double a, double b) const { return fused_multiply_add(a, 1, b); }
  double multiply(double a, double b) const { return bits_ < 64 ? a * b : multiply_wide(a, b); }
  double fused_multiply_add(double a, double b, double c) const;

private:
  /// An f32 that is neither denormal nor a NaN, which the host treats as the GPU does.
  static bool is_ordinary(uint32_t single) {
    const uint32_t magnitude = single & 0x7fffffff;
    return magnitude - 1 >= 0x7fffff && magnitude <= 0x7f800000;
  }

  double decode_any(uint64_t bits) const;
  uint64_t encode_any(double value) const;
  uint64_t encode_narrow(double value) const;
  double multiply_wide(double a, double b) const;

  unsigned bits_;
  Rounding rounding_;
  bool keeps_inputs_;
  bool keeps_results_;
};

/// These ignore one NaN, and take -0 to be less than 0.
double min_number(double a, double b);
double max_number(double a, double b);

}  // namespace aco::emulator
