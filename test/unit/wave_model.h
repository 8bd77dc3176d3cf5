#pragma once

#include <array>
#include <cstdint>
#include <random>

#include "compiler/ir/instruction.h"

namespace aco::test {

/// Converts between a double and the bits of a float of 16, 32 or 64 bits. An f16 must be exact and not denormal.
double float_from_bits(uint64_t bits, unsigned width);
uint64_t bits_from_float(double value, unsigned width);

/// The registers of one wave, and an interpreter for the machine instructions that cross-lane code is made of.
/// Any other instruction fails the test.
class WaveModel {
public:
  static constexpr unsigned vgpr_count = 32;
  using Lanes = std::array<uint32_t, 64>;

  /// Every register starts with random bits.
  WaveModel(const Target& target, std::mt19937_64& random);

  /// The VGPRs from this number on are shared between the halves of the wave.
  void share_vgprs_from(unsigned number) { first_shared_ = number; }
  void execute(const Instruction& instruction);

  /// The lane is ignored for SGPRs.
  uint64_t read(RegRange range, unsigned lane = 0) const;
  void write(RegRange range, uint64_t value, unsigned lane = 0);
  uint64_t exec() const { return read({reg::exec, target_.lane_mask_bytes()}); }
  bool is_active(unsigned lane) const { return (exec() >> lane & 1) != 0; }

private:
  unsigned storage_lane(PhysReg reg, unsigned lane) const { return reg.number() >= first_shared_ ? lane % 32 : lane; }
  uint64_t read(Operand operand, unsigned lane) const;
  void execute_scalar(const Instruction& instruction);
  void execute_permute(const Instruction& instruction);
  void execute_vector(const Instruction& instruction);

  Target target_;
  unsigned first_shared_ = vgpr_count;
  std::array<uint32_t, PhysReg::first_vgpr> sgprs_;
  std::array<Lanes, vgpr_count> vgprs_;
};

}  // namespace aco::test
