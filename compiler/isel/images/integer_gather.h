// Before gfx9, a gather from an integer format picks its texels as if it filtered by the nearest, half a texel off.
#pragma once

#include "compiler/isel/images/addresses.h"

namespace aco::isel {

/// Moves the coordinates back by half a texel. That would cross a cube's edges wrongly, so a cube of 8-bit channels,
/// which floats hold exactly, is read as a scaled format instead and converted back.
class IntegerGather {
public:
  IntegerGather(Emitter& emitter, ImageShape shape, bool is_signed)
      : emitter_(emitter), shape_(shape), is_signed_(is_signed) {}

  /// Changes the first two coordinates, and perhaps the descriptor.
  void prepare(Operand& descriptor, Operand sampler, std::span<Operand> coordinates);
  Operand correct(Operand texels) const;

private:
  Operand with_scaled_format(Operand descriptor);

  Emitter& emitter_;
  ImageShape shape_;
  bool is_signed_;
  /// For a cube, a lane mask that says whether its format was changed.
  Operand is_scaled_;
};

}  // namespace aco::isel
