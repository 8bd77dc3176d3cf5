// Logic and shifts on 16 bits, with counts of either width.
// IN a @0 u16[64][4] = any
// OUT r @1 u16[64][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { u16vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint16_t r[][15]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint16_t x = a[i].x, y = a[i].y, n = a[i].z & uint16_t(15);
  r[i] = uint16_t[](x & y, x | y, x ^ y, ~x, x & ~y, x << n, x >> n, uint16_t(int16_t(x) >> n), x << (i & 15u),
      x >> (i & 15u), x << 3, x >> 15, uint16_t(int16_t(x) >> 5), x << n | x >> (-n & uint16_t(15)),
      (x & y) | (~x & a[i].w));
}
