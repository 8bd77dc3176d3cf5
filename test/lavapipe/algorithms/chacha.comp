// Four rounds of the ChaCha cipher, on vectors.
// IN a @0 u32[16][4][4] = random
// OUT r @1 u32[16][4][4]
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uvec4 a[][4]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[][4]; };

uvec4 rotate(uvec4 x, int n) { return x << n | x >> 32 - n; }

void quarter_rounds(inout uvec4 p, inout uvec4 q, inout uvec4 s, inout uvec4 t) {
  p += q; t = rotate(t ^ p, 16);
  s += t; q = rotate(q ^ s, 12);
  p += q; t = rotate(t ^ p, 8);
  s += t; q = rotate(q ^ s, 7);
}

void main() {
  uint i = gl_GlobalInvocationID.x;
  uvec4 p = a[i][0], q = a[i][1], s = a[i][2], t = a[i][3];
  for (int k = 0; k < 2; k++) {
    quarter_rounds(p, q, s, t);
    quarter_rounds(p, q.yzwx, s.zwxy, t.wxyz);
  }
  r[i] = uvec4[](p, q, s, t);
}
