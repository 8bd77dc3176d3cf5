#pragma once

#include <cstdint>

namespace aco {

constexpr unsigned divide_rounding_up(unsigned value, unsigned divisor) { return (value + divisor - 1) / divisor; }

/// The granule need not be a power of two.
constexpr unsigned round_up(unsigned value, unsigned granule) { return divide_rounding_up(value, granule) * granule; }
constexpr unsigned round_down(unsigned value, unsigned granule) { return value / granule * granule; }

/// A number whose lowest `count` bits are set, for counts up to 64.
constexpr uint64_t low_bits(unsigned count) { return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

/// Reads the lowest `bits` bits, 1 to 64 of them, as a signed number.
constexpr int64_t sign_extend(uint64_t value, unsigned bits) {
  return static_cast<int64_t>(value << (64 - bits)) >> (64 - bits);
}

}  // namespace aco
