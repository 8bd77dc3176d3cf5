#pragma once

#include <array>
#include <cstdint>
#include <random>

#include "compiler/ir/instruction.h"

namespace aco::test {

/// The first few lanes of a wave, and an interpreter for the instructions that move bytes about. It goes by what the
/// hardware would be told: register numbers, SDWA selections and opsel. Any other instruction fails the test.
class ByteMachine {
public:
  static constexpr unsigned lanes = 3;

  /// Every register starts with random bits, but the first lane is active and the second is not, or the reverse.
  explicit ByteMachine(std::mt19937_64& random);

  void execute(const Instruction& instruction);

  /// The lane is ignored for scalar registers.
  uint8_t byte(PhysReg reg, unsigned lane) const { return static_cast<uint8_t>(dword(reg, lane) >> 8 * reg.byte()); }
  uint32_t dword(PhysReg reg, unsigned lane) const { return registers_[reg.index()][reg.is_vgpr() ? lane : 0]; }
  /// Writes the low `bytes` bytes of `value`.
  void write(PhysReg reg, unsigned bytes, uint64_t value, unsigned lane = 0);
  bool is_active(unsigned lane) const { return (dword(reg::exec, 0) >> lane & 1) != 0; }

private:
  uint64_t read(Operand operand, unsigned lane) const;
  uint64_t vector_source(const Instruction& instruction, unsigned index, unsigned lane) const;
  void write_vector_result(const Instruction& instruction, unsigned index, uint64_t value, unsigned lane);
  void execute_scalar(const Instruction& instruction);
  void execute_in_lane(const Instruction& instruction, unsigned lane);

  std::array<std::array<uint32_t, lanes>, PhysReg::count> registers_;
};

}  // namespace aco::test
