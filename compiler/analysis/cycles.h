#pragma once

#include <cstdint>

#include "compiler/ir/program.h"

namespace aco {

struct CycleEstimate {
  /// Cycles from a wave's start to its end, if it has its SIMD to itself.
  uint64_t latency;
  /// Cycles that a busy SIMD spends on each 64 invocations.
  uint64_t inverse_throughput;
};

/// Estimates the cost of a program of the hardware form, of which `waves` fit a SIMD.
CycleEstimate estimate_cycles(const Program& program, unsigned waves, Arena& scratch);

/// How often a block runs for each run of the shader. The outermost loop is taken to turn 8 times, the next 4 and
/// deeper ones twice. Conditional code outside loops runs three times in four.
double frequency_of(const Block& block, uint32_t loop_depth);

}  // namespace aco
