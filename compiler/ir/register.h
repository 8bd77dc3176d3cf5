#pragma once

#include <compare>
#include <cstdint>

#include "compiler/support/arithmetic.h"
#include "compiler/support/bit_set.h"
#include "compiler/support/flags.h"

namespace aco {

/// The kind and size of the registers that hold a value: `s2`, `v1`, `v2b`, `lv1`.
class RegClass {
public:
  /// The most dwords, or for a sub-dword class bytes, that a value can have.
  static constexpr unsigned max_size = 63;
  static constexpr unsigned count = 256;

  constexpr RegClass() = default;
  static constexpr RegClass sgpr(unsigned dwords) { return {Kind::Sgpr, dwords}; }
  static constexpr RegClass vgpr(unsigned dwords) { return {Kind::Vgpr, dwords}; }
  /// A VGPR whose inactive lanes matter too. Like an SGPR, it lives on the linear CFG.
  static constexpr RegClass linear_vgpr(unsigned dwords) { return {Kind::LinearVgpr, dwords}; }
  /// Bytes of VGPRs, which need not start at a register's first byte.
  static constexpr RegClass subdword(unsigned bytes) { return {Kind::Subdword, bytes}; }
  static constexpr RegClass vgpr_bytes(unsigned bytes) { return bytes % 4 ? subdword(bytes) : vgpr(bytes / 4); }

  constexpr bool is_sgpr() const { return kind() == Kind::Sgpr; }
  constexpr bool is_vgpr() const { return kind() != Kind::Sgpr; }
  constexpr bool is_linear_vgpr() const { return kind() == Kind::LinearVgpr; }
  constexpr bool is_linear() const { return is_sgpr() || is_linear_vgpr(); }
  constexpr bool is_subdword() const { return kind() == Kind::Subdword; }

  constexpr unsigned bytes() const { return is_subdword() ? size() : 4 * size(); }
  constexpr unsigned dwords() const { return is_subdword() ? (size() + 3) / 4 : size(); }
  /// A number below `count`, for tables.
  constexpr unsigned code() const { return bits_; }
  static constexpr RegClass from_code(unsigned code) { return {static_cast<Kind>(code >> 6), code & max_size}; }

  /// The same kind of register with room for `bytes`. Only ordinary VGPRs come in fractions.
  constexpr RegClass resized(unsigned bytes) const {
    return is_linear() ? RegClass(kind(), divide_rounding_up(bytes, 4)) : vgpr_bytes(bytes);
  }

  constexpr bool operator==(const RegClass&) const = default;

private:
  enum class Kind : uint8_t { Sgpr, Vgpr, LinearVgpr, Subdword };

  constexpr RegClass(Kind kind, unsigned size) : bits_(static_cast<uint8_t>(static_cast<unsigned>(kind) << 6 | size)) {}
  constexpr Kind kind() const { return static_cast<Kind>(bits_ >> 6); }
  constexpr unsigned size() const { return bits_ & max_size; }

  StoredByte bits_ = 0;
};

namespace rc {
inline constexpr RegClass s1 = RegClass::sgpr(1);
inline constexpr RegClass s2 = RegClass::sgpr(2);
inline constexpr RegClass s4 = RegClass::sgpr(4);
inline constexpr RegClass v1 = RegClass::vgpr(1);
inline constexpr RegClass v2 = RegClass::vgpr(2);
inline constexpr RegClass v1b = RegClass::subdword(1);
inline constexpr RegClass v2b = RegClass::subdword(2);
inline constexpr RegClass lv1 = RegClass::linear_vgpr(1);
}  // namespace rc

/// A byte of the register file. Registers are numbered by their gfx10 operand codes on every generation.
class PhysReg {
public:
  static constexpr unsigned first_vgpr = 256;
  static constexpr unsigned count = 512;

  /// No register.
  constexpr PhysReg() = default;
  constexpr explicit PhysReg(unsigned index, unsigned byte = 0) : address_(static_cast<uint16_t>(4 * index + byte)) {}
  static constexpr PhysReg sgpr(unsigned number) { return PhysReg(number); }
  static constexpr PhysReg vgpr(unsigned number) { return PhysReg(first_vgpr + number); }

  constexpr explicit operator bool() const { return address_ != none; }
  constexpr unsigned index() const { return address_ / 4; }
  constexpr unsigned byte() const { return address_ % 4; }
  constexpr unsigned address() const { return address_; }
  constexpr bool is_vgpr() const { return index() >= first_vgpr; }
  /// 7 for both s7 and v7.
  constexpr unsigned number() const { return index() % first_vgpr; }

  constexpr PhysReg plus_bytes(int bytes) const { return PhysReg(0, address_ + bytes); }
  constexpr PhysReg plus_dwords(int dwords) const { return plus_bytes(4 * dwords); }
  /// The first byte of this byte's register.
  constexpr PhysReg whole() const { return PhysReg(index()); }

  constexpr auto operator<=>(const PhysReg&) const = default;

private:
  static constexpr uint16_t none = 0xffff;
  uint16_t address_ = none;
};

namespace reg {
inline constexpr PhysReg vcc{106};
inline constexpr PhysReg vcc_hi{107};
inline constexpr PhysReg m0{124};
inline constexpr PhysReg null{125};
inline constexpr PhysReg exec{126};
inline constexpr PhysReg exec_hi{127};
inline constexpr PhysReg pops_exiting_wave_id{239};
inline constexpr PhysReg vccz{251};
inline constexpr PhysReg execz{252};
inline constexpr PhysReg scc{253};
}  // namespace reg

/// Consecutive bytes of the register file.
struct RegRange {
  PhysReg first;
  unsigned bytes = 0;

  /// How many registers it touches.
  constexpr unsigned dwords() const { return (first.byte() + bytes + 3) / 4; }
  constexpr unsigned end_address() const { return first.address() + bytes; }
  constexpr bool overlaps(RegRange other) const {
    return first.address() < other.end_address() && other.first.address() < end_address();
  }
  constexpr bool contains(RegRange other) const { return first <= other.first && other.end_address() <= end_address(); }
  constexpr bool operator==(const RegRange&) const = default;
};

/// A set of whole registers.
class RegSet : public BitSet<PhysReg::count> {
public:
  constexpr void add(RegRange range) { set(range.first.index(), range.dwords()); }
  constexpr void remove(RegRange range) { reset(range.first.index(), range.dwords()); }
  constexpr bool intersects(RegRange range) const { return test_any(range.first.index(), range.dwords()); }
  constexpr bool contains(PhysReg reg) const { return test(reg.index()); }
};

}  // namespace aco
