// The VGPRs in which a pixel shader hands its outputs to an epilog. Every value has 32 bits.
#pragma once

#include "compiler/ir/register.h"

namespace aco::isel {

/// From v0 come those of depth, stencil and the sample mask that the shader writes. Then each colour has four VGPRs,
/// written or not. The second colour of dual-source blending is colour 1.
struct EpilogInterface {
  static constexpr unsigned max_colors = 8;

  bool has_depth = false;
  bool has_stencil = false;
  bool has_sample_mask = false;

  constexpr PhysReg depth() const { return PhysReg::vgpr(0); }
  constexpr PhysReg stencil() const { return depth().plus_dwords(has_depth); }
  constexpr PhysReg sample_mask() const { return stencil().plus_dwords(has_stencil); }
  constexpr PhysReg color(unsigned index, unsigned channel = 0) const {
    return sample_mask().plus_dwords(static_cast<int>(has_sample_mask + 4 * index + channel));
  }
};

}  // namespace aco::isel
