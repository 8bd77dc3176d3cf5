// Operations on 8-bit integers that are the same in every lane, and so are scalar.
// GROUPS 24
// IN a @0 i8[24][2] = any
// OUT r @1 i8[24][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer As { i8vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { int8_t r[][15]; };

void main() {
  uint i = gl_WorkGroupID.x;
  int8_t x = a[i].x, y = a[i].y, n = y & int8_t(7);
  uint8_t u = uint8_t(x), v = uint8_t(y);
  r[i] = int8_t[](x + y, x - y, x * y, abs(x), sign(y), min(x, y), int8_t(max(u, v)), x << n, x >> n, int8_t(u >> n),
      ~x ^ y, x < y ? x : -y, int8_t(u <= v), int8_t(u / (v | uint8_t(1))), x / int8_t(9));
}
