#pragma once

#include "emulator/inputs.h"
#include "emulator/scenario/abi_launch.h"
#include "emulator/scenario/scenario.h"

namespace aco::emulator {

/// The inputs that a scenario states. All others are undefined.
class StatedInputs final : public Inputs {
public:
  StatedInputs(const Program& program, const Scenario& scenario);

  LaunchSize launch_size() const override;
  void launch(Wave& wave) override;
  uint32_t value_at(Space space, uint64_t key, Origin /*origin*/) override { return dword_at(space, key).bits; }
  uint32_t undefined_at(Space space, uint64_t key) const override { return dword_at(space, key).undefined; }
  std::optional<Dword> parameter(unsigned attribute, unsigned channel, unsigned which) const override;
  std::optional<uint64_t> trap_memory_address() const override { return scenario_.trap_memory_address; }
  void notice_use(Origin /*origin*/, Shape /*shape*/) override {}
  bool is_learning() const override { return false; }

  /// How many of the wave's lanes belong to its workgroup.
  unsigned lane_count(const Wave& wave) const { return lane_count(wave.index_in_group); }
  unsigned lane_count(unsigned index_in_group) const;

  struct Fault {
    Location formula;
    unsigned wave;
    unsigned lane;
  };
  /// The first in the arguments of the waves that were launched.
  const std::optional<Fault>& division_by_zero() const { return division_by_zero_; }

private:
  unsigned invocation_count() const { return workgroup_[0] * workgroup_[1] * workgroup_[2]; }
  Variables variables_of(const Wave& wave, unsigned lane) const;
  void set(Wave& wave, const Scenario::Argument& argument, unsigned lane);
  Dword dword_at(Space space, uint64_t address) const;

  const Scenario& scenario_;
  unsigned wave_size_;
  bool has_trap_memory_register_;
  std::array<unsigned, 3> workgroup_;
  std::optional<AbiLaunch> abi_;
  std::optional<Fault> division_by_zero_;
};

}  // namespace aco::emulator
