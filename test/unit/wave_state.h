#pragma once

#include <array>
#include <cstdint>
#include <random>
#include <vector>

#include "compiler/ir/program.h"

namespace aco::test {

/// The registers of one wave, on which the emulator runs programs.
class WaveState {
public:
  using Lanes = std::array<uint32_t, 64>;

  /// Every scalar register and the first `vgpr_count` VGPRs start with random bits.
  WaveState(const Target& target, unsigned vgpr_count, std::mt19937_64& random);

  /// The registers at the end of the program, which computes as the hardware does.
  WaveState after(const Program& program) const;

  /// Up to eight bytes. The lane is ignored for scalar registers.
  uint64_t read(RegRange range, unsigned lane = 0) const;
  void write(RegRange range, uint64_t value, unsigned lane = 0);
  /// A scalar register has only the first lane.
  const Lanes& lanes_of(PhysReg reg) const { return registers_.at(reg.index()); }
  unsigned register_count() const { return static_cast<unsigned>(registers_.size()); }

  uint64_t exec() const { return read({reg::exec, wave_size_ / 8}); }
  bool is_active(unsigned lane) const { return (exec() >> lane & 1) != 0; }

private:
  unsigned wave_size_;
  /// By `PhysReg::index`.
  std::vector<Lanes> registers_;
};

}  // namespace aco::test
