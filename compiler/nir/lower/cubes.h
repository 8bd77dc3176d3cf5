// From a cube's direction to a place on one of its faces.
#pragma once

#include <array>

#include "compiler/nir/builder.h"

namespace aco::nir {

/// The hardware takes a face's coordinates from 1 to 2, and its number as a float: +x, -x, +y, -y, +z, -z.
class CubeFace {
public:
  /// The first three components of `direction` have 32 bits.
  CubeFace(Builder& builder, Instruction& direction);

  Source s() const { return position(0); }
  Source t() const { return position(1); }
  Source number() const { return Source(cube_).component(3); }
  /// How s and t change as the direction changes by `slope`.
  Instruction& derivative(Instruction& slope) const;

private:
  /// Before the division.
  Source on_axis(unsigned axis) const { return Source(cube_).component(1 - axis); }
  /// Twice the direction's largest component, with its sign.
  Source major() const { return Source(cube_).component(2); }
  Source position(unsigned axis) const;

  Builder& builder_;
  Instruction& cube_;
  Instruction& scale_;
};

}  // namespace aco::nir
