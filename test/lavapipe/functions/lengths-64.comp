// Lengths, distances and directions of 64-bit vectors. The sums of squares are exact.
// IN a @0 f64[64][4] = 0.25..8/0.25|-8..-0.25/0.25
// OUT r @1 f64[64][6] ulps=4
// OUT direction @2 f64[64][2][4] ulps=5
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { dvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { double r[][6]; };
layout(binding = 2) writeonly buffer Direction { dvec4 direction[][2]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  dvec4 p = a[i], q = a[i ^ 1];
  r[i] = double[](length(p.x), length(p.xy), length(p.xyz), length(p), distance(p.x, q.x), distance(p, q + 20));
  direction[i] = dvec4[](normalize(p), dvec4(normalize(p.xyz), normalize(q.w)));
}
