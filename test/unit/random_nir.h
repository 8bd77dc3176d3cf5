// Random NIR, and what one lane makes of it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/nir/module.h"

namespace aco::test {

/// The shader's arguments are s0, s1, v0 and v1.
inline constexpr unsigned random_nir_arguments = 4;

/// A compute shader of one wave, with nested ifs and loops, that shows values with `unit_test_amd`. It is neither in
/// loop-closed form nor marked. Every lane reaches its end, and no path depends on an undefined value.
///
/// `for_optimiser` adds scratch memory, demotes, flags, and loops with constant limits.
Program make_random_nir(const Target& target, uint64_t seed, bool for_optimiser = false);

/// Nothing stands for an undefined component.
using NirValue = std::array<std::optional<uint64_t>, 4>;

struct Evaluation {
  const nir::Instruction* instruction;
  /// Its result, or what it shows.
  NirValue value;
};

/// Every value that a lane computes or shows, in order. `undefined` is what undefined values hold, if they hold
/// anything. A lane that does not end is cut short.
std::vector<Evaluation> interpret_lane(const nir::Shader& shader,
                                       const std::array<uint32_t, random_nir_arguments>& arguments,
                                       std::optional<uint64_t> undefined = {});

}  // namespace aco::test
