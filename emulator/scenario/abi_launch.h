// The registers that the hardware and a driver set up for a shader with the ABI of docs/abi.md.
#pragma once

#include "compiler/nir/argument.h"
#include "emulator/scenario/scenario.h"
#include "emulator/wave.h"

namespace aco::emulator {

class AbiLaunch {
public:
  /// The scenario must have an ABI.
  AbiLaunch(const Program& program, const Scenario& scenario);

  /// The lanes of all waves of a draw, helpers among them. Nothing for a compute shader.
  std::optional<unsigned> lane_count() const;
  /// Sets a wave's arguments, given the variables of each of its lanes.
  void set_arguments(Wave& wave, std::span<const Variables> lanes, unsigned waves_in_group) const;
  /// Those with which the wave starts, of the `lanes` that belong to it.
  LaneMask active_lanes(const Wave& wave, LaneMask lanes) const;

private:
  struct Place {
    const Wave& wave;
    const Variables& variables;
    unsigned waves_in_group;

    uint32_t operator[](Variable variable) const { return variables[static_cast<size_t>(variable)]; }
  };

  std::array<uint32_t, 2> pixel_of(unsigned index) const;
  /// Each gives a dword of an argument, if it knows the role.
  std::optional<uint32_t> from_driver(nir::Role role, unsigned dword) const;
  std::optional<uint32_t> of_workgroup(nir::Role role, const Place& place) const;
  std::optional<uint32_t> of_vertex(nir::Role role, const Place& place) const;
  std::optional<uint32_t> of_pixel(nir::Role role, unsigned dword, const Place& place) const;

  const Program& program_;
  const Scenario& scenario_;
  const Scenario::Abi& abi_;
  std::vector<nir::Argument> arguments_;
};

}  // namespace aco::emulator
