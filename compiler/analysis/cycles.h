#pragma once

#include <cstdint>
#include <vector>

#include "compiler/ir/program.h"

namespace aco {

struct CycleEstimate {
  /// Cycles from a wave's start to its end, if it has its SIMD to itself.
  uint64_t latency;
  /// Cycles that a busy SIMD spends on each 64 invocations.
  uint64_t inverse_throughput;
};

struct InstructionCycles {
  /// When it issues, counted from the start of its block.
  uint64_t start;
  /// How long it waits before that, and how long it then keeps the wave from issuing another.
  uint64_t stall;
  uint64_t issue;
};

struct BlockCycles {
  double frequency = 0;
  uint64_t total = 0;
  std::vector<InstructionCycles> instructions;
};

/// Estimates the cost of a program of the hardware form, of which `waves` fit a SIMD. `details` gets each block's part.
CycleEstimate estimate_cycles(const Program& program, unsigned waves, Arena& scratch,
                              IdVector<BlockId, BlockCycles>* details = nullptr);

/// How often a block runs for each run of the shader. The outermost loop is taken to turn 8 times, the next 4 and
/// deeper ones twice. Conditional code outside loops runs three times in four.
double frequency_of(const Block& block, uint32_t loop_depth);

}  // namespace aco
