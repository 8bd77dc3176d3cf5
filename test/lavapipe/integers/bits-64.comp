// Logic and shifts on 64 bits, with counts of either width.
// IN a @0 u64[64][4] = any
// OUT r @1 u64[64][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { u64vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint64_t r[][15]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t x = a[i].x, y = a[i].y, n = a[i].z & uint64_t(63);
  r[i] = uint64_t[](x & y, x | y, x ^ y, ~x, x & ~y, x << n, x >> n, uint64_t(int64_t(x) >> n), x << (i & 63u),
      x >> (i & 63u), x << 3, x >> 63, uint64_t(int64_t(x) >> 5), x << n | x >> (-n & uint64_t(63)),
      (x & y) | (~x & a[i].w));
}
