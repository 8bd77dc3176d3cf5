// Hyperbolic functions inherit the errors of exp, which near zero do not shrink with the result.
// IN a @0 f32[64][2] = -3.0..3.0|0
// OUT r @1 f32[64][4][2] ulps=12 abs=1e-6
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { vec2 r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  r[i] = vec2[](sinh(a[i]), cosh(a[i]), tanh(a[i]), tanh(a[i] * 10.0));
}
