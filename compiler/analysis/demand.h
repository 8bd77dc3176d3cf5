#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "compiler/ir/register.h"

namespace aco {

/// A number of registers of each bank.
struct RegisterDemand {
  int32_t sgprs = 0;
  int32_t vgprs = 0;

  constexpr bool exceeds(RegisterDemand limit) const { return sgprs > limit.sgprs || vgprs > limit.vgprs; }
  constexpr void raise_to(RegisterDemand other) {
    sgprs = std::max(sgprs, other.sgprs);
    vgprs = std::max(vgprs, other.vgprs);
  }
  constexpr RegisterDemand& operator+=(RegisterDemand other) {
    sgprs += other.sgprs;
    vgprs += other.vgprs;
    return *this;
  }
  constexpr RegisterDemand& operator-=(RegisterDemand other) {
    sgprs -= other.sgprs;
    vgprs -= other.vgprs;
    return *this;
  }
  friend constexpr RegisterDemand operator+(RegisterDemand a, RegisterDemand b) { return a += b; }
  friend constexpr RegisterDemand operator-(RegisterDemand a, RegisterDemand b) { return a -= b; }
  constexpr bool operator==(const RegisterDemand&) const = default;
};

/// What a value takes. Part of a VGPR counts as a whole one, and an SGPR tuple includes its padding, so that any values
/// whose demand fits can be packed.
inline constexpr auto class_demands = [] {
  std::array<RegisterDemand, RegClass::count> demands;
  for (unsigned code = 0; code < RegClass::count; ++code) {
    const RegClass reg_class = RegClass::from_code(code);
    const auto dwords = static_cast<int32_t>(reg_class.dwords());
    demands[code] =
        reg_class.is_vgpr() ? RegisterDemand{0, dwords} : RegisterDemand{dwords > 2 ? (dwords + 3) & ~3 : dwords, 0};
  }
  return demands;
}();
constexpr RegisterDemand demand_of(RegClass reg_class) { return class_demands[reg_class.code()]; }

/// Whether the register is one of those that limits count: a VGPR, or an SGPR below vcc.
constexpr bool is_numbered(PhysReg reg) { return reg < reg::vcc || reg.is_vgpr(); }

}  // namespace aco
