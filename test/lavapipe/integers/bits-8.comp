// Logic and shifts on 8 bits, with counts of either width.
// IN a @0 u8[64][4] = any
// OUT r @1 u8[64][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { u8vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint8_t r[][15]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint8_t x = a[i].x, y = a[i].y, n = a[i].z & uint8_t(7);
  r[i] = uint8_t[](x & y, x | y, x ^ y, ~x, x & ~y, x << n, x >> n, uint8_t(int8_t(x) >> n), x << (i & 7u),
      x >> (i & 7u), x << 3, x >> 7, uint8_t(int8_t(x) >> 5), x << n | x >> (-n & uint8_t(7)), (x & y) | (~x & a[i].w));
}
