// Where the hardware puts what it supplies to each stage. docs/stages.md has the same as tables.
#pragma once

#include <array>
#include <string_view>

#include "compiler/nir/argument.h"
#include "compiler/nir/module.h"

namespace aco::nir {

/// Arguments in consecutive registers. `Role::none` takes a register that holds nothing of use.
class RoleList {
public:
  constexpr RoleList() = default;
  constexpr RoleList(std::initializer_list<Role> roles) {
    for (const Role role : roles)
      push_back(role);
  }

  constexpr void push_back(Role role) { roles_[size_++] = role; }
  constexpr size_t size() const { return size_; }
  constexpr Role operator[](size_t position) const { return roles_[position]; }
  constexpr const Role* begin() const { return roles_.data(); }
  constexpr const Role* end() const { return roles_.data() + size_; }

private:
  std::array<Role, 16> roles_ = {};
  uint8_t size_ = 0;
};

struct ArgumentOrder {
  /// The SGPRs from s0. What else the driver passes comes next.
  RoleList leading;
  /// The SGPRs after the driver's.
  RoleList trailing;
  RoleList vgprs;
};

/// `first` is the program's first shader, whose inputs differ from those of the others that the stage can run.
ArgumentOrder argument_order(HardwareStage stage, SoftwareStage first, const Target& target);

/// The hardware supplies it only on request, and otherwise moves the later arguments down.
bool is_optional(Role role);
/// Where gfx12 puts an argument of compute, if it is in a trap temporary.
PhysReg trap_register_of(Role role);

RegClass class_of(Role role);
std::string_view name_of(Role role);

inline constexpr unsigned pixel_input_count = 16;
/// A pixel shader's VGPR argument, by its bit in SPI_PS_INPUT_ENA.
constexpr Role pixel_input(unsigned bit) { return static_cast<Role>(static_cast<unsigned>(Role::persp_sample) + bit); }
/// The role's bit in that register, as a mask, or 0.
constexpr unsigned pixel_input_mask(Role role) {
  const unsigned bit = static_cast<unsigned>(role) - static_cast<unsigned>(Role::persp_sample);
  return bit < pixel_input_count ? 1U << bit : 0;
}
/// The hardware hangs unless some barycentrics are enabled, and it needs perspective ones to compute `frag_w`.
unsigned legal_pixel_inputs(unsigned wanted);

}  // namespace aco::nir
