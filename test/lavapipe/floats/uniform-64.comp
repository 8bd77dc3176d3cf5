// Operations on 64-bit floats that are the same in every lane, which some chips do in scalar registers.
// GROUPS 24
// IN a @0 f64[24][2] = -8..8/0.25
// OUT r @1 f64[24][14]
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer As { dvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { double r[][14]; };

void main() {
  uint i = gl_WorkGroupID.x;
  double x = a[i].x, y = a[i].y;
  r[i] = double[](x + y, x * y - x, min(x, y), abs(x), sign(y), floor(x), ceil(y), trunc(x), roundEven(y + 0.125lf),
      fract(x),
      x < y ? -x : y, double(int(x) + 1), clamp(x, 0.0lf, 1.0lf), x / 8.0lf);
}
