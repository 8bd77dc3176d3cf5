// Floating-point arithmetic in the hardware's formats and modes. Every format's values are exact as doubles.
#pragma once

#include <cstdint>

#include "compiler/ir/shader_info.h"

namespace aco::emulator {

/// f16, f32 or f64 under a float mode.
class FloatFormat {
public:
  FloatFormat(unsigned bits, FloatMode mode);

  unsigned bits() const { return bits_; }
  unsigned fraction_bits() const { return bits_ == 16 ? 10 : bits_ == 32 ? 23 : 52; }
  /// Of the least normal number.
  int least_exponent() const { return bits_ == 16 ? -14 : bits_ == 32 ? -126 : -1022; }
  bool is_denormal(double value) const;
  bool keeps_denormal_results() const { return keeps_results_; }

  FloatFormat rounding(Rounding rounding) const;
  FloatFormat with_denormals(bool kept) const;

  double decode(uint64_t bits) const;
  /// Every NaN becomes the positive quiet one.
  uint64_t encode(double value) const;
  double round(double value) const { return with_denormals(true).decode(encode(value)); }

  // These give a double that `encode` turns into the correctly rounded result.
  double add(double a, double b) const { return fused_multiply_add(a, 1, b); }
  double multiply(double a, double b) const;
  double fused_multiply_add(double a, double b, double c) const;

private:
  uint64_t encode_narrow(double value) const;

  unsigned bits_;
  Rounding rounding_;
  bool keeps_inputs_;
  bool keeps_results_;
};

/// These ignore one NaN, and take -0 to be less than 0.
double min_number(double a, double b);
double max_number(double a, double b);

}  // namespace aco::emulator
