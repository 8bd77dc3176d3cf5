// Operations on 16-bit integers that are the same in every lane, and so are scalar.
// GROUPS 24
// IN a @0 i16[24][2] = any
// OUT r @1 i16[24][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer As { i16vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { int16_t r[][15]; };

void main() {
  uint i = gl_WorkGroupID.x;
  int16_t x = a[i].x, y = a[i].y, n = y & int16_t(15);
  uint16_t u = uint16_t(x), v = uint16_t(y);
  r[i] = int16_t[](x + y, x - y, x * y, abs(x), sign(y), min(x, y), int16_t(max(u, v)), x << n, x >> n,
      int16_t(u >> n), ~x ^ y, x < y ? x : -y, int16_t(u <= v), int16_t(u / (v | uint16_t(1))), x / int16_t(9));
}
