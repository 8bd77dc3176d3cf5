// Whether a branch that skips code when no lane is active is worth having.
#pragma once

#include <cstdint>

#include "compiler/ir/program.h"

namespace aco {

/// What a wave with an empty exec mask meets in some code. The members are sums, so a range of blocks is the
/// difference of two running totals.
struct EmptyWaveCost {
  /// Cycles to issue it all.
  uint32_t cycles = 0;
  /// Instructions that must not run without lanes.
  uint32_t harmful = 0;
  /// Accesses to memory. They do nothing, but the wave still waits for them.
  uint32_t accesses = 0;
  /// Instructions that take effect whatever exec holds.
  uint32_t unmasked = 0;

  friend EmptyWaveCost operator+(EmptyWaveCost a, EmptyWaveCost b) {
    return {a.cycles + b.cycles, a.harmful + b.harmful, a.accesses + b.accesses, a.unmasked + b.unmasked};
  }
  friend EmptyWaveCost operator-(EmptyWaveCost a, EmptyWaveCost b) {
    return {a.cycles - b.cycles, a.harmful - b.harmful, a.accesses - b.accesses, a.unmasked - b.unmasked};
  }
};

/// For a block of machine instructions. Once something harmful is found, the other sums are left incomplete.
EmptyWaveCost empty_wave_cost(const Block& block, const Program& program);

/// Whether the `p_cbranch_z exec` that ends the block may go, if it jumps over `skipped` to `target`.
bool is_skip_needless(const Block& block, const Block& target, EmptyWaveCost skipped);

/// Whether the `p_cbranch_z exec` that ends the block cannot be taken.
bool is_never_taken(const Block& block);

}  // namespace aco
