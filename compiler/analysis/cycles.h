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

}  // namespace aco
