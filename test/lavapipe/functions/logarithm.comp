// Logarithms have a bound in ulps, but an absolute one between 0.5 and 2.
// IN a @0 f32[64][2] = 2.0..1000.0|0.001..0.5|4|0.25, 0.5..2.0|1
// OUT far @1 f32[64][2] ulps=3
// OUT near @2 f32[64][2] abs=4.7e-7
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec2 a[]; };
layout(binding = 1) writeonly buffer Far { float far[][2]; };
layout(binding = 2) writeonly buffer Near { float near[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  far[i] = float[](log(a[i].x), log2(a[i].x));
  near[i] = float[](log(a[i].y), log2(a[i].y));
}
