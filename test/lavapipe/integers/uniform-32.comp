// Operations on 32-bit integers that are the same in every lane, and so are scalar.
// GROUPS 24
// IN a @0 i32[24][2] = any
// OUT r @1 i32[24][15]
#version 460
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][15]; };

void main() {
  uint i = gl_WorkGroupID.x;
  int x = a[i].x, y = a[i].y, n = y & int(31);
  uint u = uint(x), v = uint(y);
  r[i] = int[](x + y, x - y, x * y, abs(x), sign(y), min(x, y), int(max(u, v)), x << n, x >> n, int(u >> n), ~x ^ y,
      x < y ? x : -y, int(u <= v), int(u / (v | uint(1))), x / int(9));
}
