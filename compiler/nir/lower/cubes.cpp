// The faces' axes are those of the Vulkan specification, "Cube Map Face Selection":
//
//     face   +x   -x   +y   -y   +z   -z
//     s      -z   +z   +x   +x   +x   -x
//     t      -y   -y   +z   -z   -y   -y
#include "compiler/nir/lower/cubes.h"

namespace aco::nir {

CubeFace::CubeFace(Builder& builder, Instruction& direction)
    : builder_(builder),
      cube_(builder.alu(Op::cube_amd, {direction})),
      scale_(builder.alu(Op::frcp, {builder.alu(Op::fabs, {major()})})) {}

Source CubeFace::position(unsigned axis) const {
  Instruction& centred = builder_.alu(Op::fmul, {on_axis(axis), scale_});
  return builder_.compute(Op::fadd, {centred, 1.5});
}

/// By the quotient rule, (c / m)' = (c' - c / m * m') / m, where m is `major` without its sign.
Instruction& CubeFace::derivative(Instruction& slope) const {
  const Source x = Source(slope).component(0);
  const Source y = Source(slope).component(1);
  const Source z = Source(slope).component(2);
  Instruction& is_z = builder_.compute(Op::fge, {number(), 4.0});
  Instruction& is_x = builder_.compute(Op::flt, {number(), 2.0});
  Instruction& is_y = builder_.alu(Op::inot, {builder_.alu(Op::ior, {is_x, is_z})});
  Instruction& is_positive = builder_.compute(Op::fge, {major(), 0.0});
  Instruction& sign = builder_.compute(Op::bcsel, {is_positive, 1.0, -1.0});

  Instruction& signed_x = builder_.alu(Op::fmul, {x, sign});
  Instruction& signed_z = builder_.alu(Op::fmul, {z, sign});
  Instruction& signed_y = builder_.alu(Op::fmul, {y, sign});
  Instruction& minus_signed_z = builder_.alu(Op::fneg, {signed_z});
  Instruction& minus_y = builder_.alu(Op::fneg, {y});
  const auto by_face = [&](Source on_x, Source on_y, Source on_z) -> Instruction& {
    return builder_.alu(Op::bcsel, {is_x, on_x, builder_.alu(Op::bcsel, {is_z, on_z, on_y})});
  };
  const Source changes[] = {by_face(minus_signed_z, x, signed_x), builder_.alu(Op::bcsel, {is_y, signed_z, minus_y})};
  Instruction& growth = builder_.compute(Op::fmul, {by_face(signed_x, signed_y, signed_z), -2.0});

  std::array<Source, 2> result;
  for (unsigned axis = 0; axis < result.size(); ++axis) {
    Instruction& centred = builder_.alu(Op::fmul, {on_axis(axis), scale_});
    Instruction& sum = builder_.alu(Op::fadd, {changes[axis], builder_.alu(Op::fmul, {centred, growth})});
    result[axis] = builder_.alu(Op::fmul, {sum, scale_});
  }
  return builder_.vector(result);
}

}  // namespace aco::nir
