// Lengths, distances and directions of 32-bit vectors. The sums of squares are exact.
// IN a @0 f32[64][4] = 0.25..8/0.25|-8..-0.25/0.25
// OUT r @1 f32[64][6] ulps=4
// OUT direction @2 f32[64][2][4] ulps=5
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { float r[][6]; };
layout(binding = 2) writeonly buffer Direction { vec4 direction[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  vec4 p = a[i], q = a[i ^ 1];
  r[i] = float[](length(p.x), length(p.xy), length(p.xyz), length(p), distance(p.x, q.x), distance(p, q + 20));
  direction[i] = vec4[](normalize(p), vec4(normalize(p.xyz), normalize(q.w)));
}
