// Operations on 64-bit integers that are the same in every lane, and so are scalar.
// GROUPS 24
// IN a @0 i64[24][2] = any
// OUT r @1 i64[24][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer As { i64vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { int64_t r[][15]; };

void main() {
  uint i = gl_WorkGroupID.x;
  int64_t x = a[i].x, y = a[i].y, n = y & int64_t(63);
  uint64_t u = uint64_t(x), v = uint64_t(y);
  r[i] = int64_t[](x + y, x - y, x * y, abs(x), sign(y), min(x, y), int64_t(max(u, v)), x << n, x >> n,
      int64_t(u >> n), ~x ^ y, x < y ? x : -y, int64_t(u <= v), int64_t(u / (v | uint64_t(1))), x / int64_t(9));
}
