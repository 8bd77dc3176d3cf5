// The emulator's unit of data.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace aco::emulator {

/// Names the argument, or the result of a load, that a value is an unchanged copy of. 0 is none.
using Origin = uint32_t;

struct Dword {
  uint32_t bits = 0;
  /// The bits that the program has not defined. They still have a value, as in a real register.
  uint32_t undefined = 0;
  /// Moving a whole dword keeps this, and computing drops it.
  Origin origin = 0;

  static constexpr Dword poison() { return {0xdeadbeef, ~0U}; }
  /// The result of an operation in which any source bit may reach any result bit.
  static constexpr Dword computed(uint32_t bits, bool is_undefined) { return {bits, is_undefined ? ~0U : 0}; }

  /// `count` bits from `first` on, zero-extended.
  constexpr Dword field(unsigned first, unsigned count) const {
    const uint32_t mask = count >= 32 ? ~0U : (1U << count) - 1;
    return {bits >> first & mask, undefined >> first & mask, origin};
  }
  /// This dword with the bits of `mask` taken from `other`.
  constexpr Dword merged(Dword other, uint32_t mask) const {
    return {(bits & ~mask) | (other.bits & mask), (undefined & ~mask) | (other.undefined & mask),
            mask == ~0U ? other.origin : 0};
  }
  /// This dword with `count` bits from `first` on replaced by the low bits of `part`.
  constexpr Dword with_field(unsigned first, unsigned count, Dword part) const {
    const uint32_t mask = count >= 32 ? ~0U : (1U << count) - 1;
    return merged({part.bits << first, part.undefined << first, part.origin}, mask << first);
  }
};

/// Two dwords as one number.
struct Qword {
  uint64_t bits = 0;
  uint64_t undefined = 0;

  static constexpr Qword of(Dword low, Dword high) {
    return {low.bits | uint64_t{high.bits} << 32, low.undefined | uint64_t{high.undefined} << 32};
  }
  constexpr Dword dword(unsigned index) const {
    return {static_cast<uint32_t>(bits >> 32 * index), static_cast<uint32_t>(undefined >> 32 * index)};
  }
};

inline constexpr unsigned max_lanes = 64;
/// One VGPR.
using Lanes = std::array<Dword, max_lanes>;
/// A bit for each lane.
using LaneMask = uint64_t;

/// The lanes of a mask in rising order: `for (unsigned lane : LanesIn(mask))`.
class LanesIn {
public:
  constexpr explicit LanesIn(LaneMask mask) : rest_(mask) {}

  constexpr LanesIn begin() const { return *this; }
  static constexpr LanesIn end() { return LanesIn(0); }
  constexpr unsigned operator*() const { return std::countr_zero(rest_); }
  constexpr void operator++() { rest_ &= rest_ - 1; }
  constexpr bool operator==(const LanesIn&) const = default;

private:
  LaneMask rest_;
};

/// Every quad of which `mask` has a lane.
constexpr LaneMask whole_quads(LaneMask mask) {
  constexpr LaneMask first_lanes = 0x1111111111111111;
  return ((mask | mask >> 1 | mask >> 2 | mask >> 3) & first_lanes) * 0xf;
}

/// Folds numbers into a hash, with SplitMix64's finaliser.
template <typename... Numbers>
constexpr uint64_t mix(uint64_t hash, Numbers... numbers) {
  const auto fold = [&](uint64_t number) {
    hash = (hash ^ number) * 0xd1342543de82ef95 + 0x9e3779b97f4a7c15;
    hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
    hash ^= hash >> 31;
  };
  (fold(static_cast<uint64_t>(numbers)), ...);
  return hash;
}

}  // namespace aco::emulator
