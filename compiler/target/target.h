#pragma once

#include "compiler/target/chip.h"

namespace aco {

/// What a program is compiled for: a chip and a wave size.
class Target {
public:
  constexpr Target(const Chip& chip, unsigned wave_size)
      : chip_(&chip), level_(chip.level), wave_size_(static_cast<uint8_t>(wave_size)) {}

  constexpr const Chip& chip() const { return *chip_; }
  constexpr Level level() const { return level_; }
  constexpr bool has(Feature feature) const { return chip_->has(feature); }

  constexpr unsigned wave_size() const { return wave_size_; }
  constexpr bool is_wave64() const { return wave_size_ == 64; }
  constexpr unsigned lane_mask_bytes() const { return wave_size_ / 8; }

  /// Half as many lanes make room for twice as many registers.
  constexpr RegisterPool vgprs() const {
    const RegisterPool wide = chip_->wave64_vgprs;
    return is_wave64() ? wide
                       : RegisterPool{static_cast<uint16_t>(2 * wide.size), static_cast<uint16_t>(2 * wide.granule)};
  }

private:
  const Chip* chip_;
  Level level_;
  uint8_t wave_size_;
};

}  // namespace aco
