// Doubles at ties, by formulas: lavapipe rounds -1.5 to -1, and leaves a fraction when it truncates 2^52 - 0.5.
// IN a @0 f64[64] = edges|-9..9/0.5
// OUT r @1 f64[64][2]
// EXPECT r = [round, trunc][j](a[i])
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { double a[]; };
layout(binding = 1) writeonly buffer Rs { dvec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = dvec2(roundEven(a[i]), trunc(a[i]));
}
