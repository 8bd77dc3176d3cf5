#pragma once

#include <vector>

#include "compiler/target/target.h"

namespace aco::test {

/// Each generation's chip, in each wave size that it has.
inline std::vector<Target> all_targets() {
  std::vector<Target> targets;
  for (unsigned level = 0; level < level_count; ++level) {
    const Chip& chip = chip_of(static_cast<Level>(level));
    targets.emplace_back(chip, 64);
    if (chip.has(Feature::Wave32)) targets.emplace_back(chip, 32);
  }
  return targets;
}

}  // namespace aco::test
