// Logic and shifts on 32 bits, with counts of either width.
// IN a @0 u32[64][4] = any
// OUT r @1 u32[64][15]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][15]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i].x, y = a[i].y, n = a[i].z & uint(31);
  r[i] = uint[](x & y, x | y, x ^ y, ~x, x & ~y, x << n, x >> n, uint(int(x) >> n), x << (i & 31u), x >> (i & 31u),
      x << 3, x >> 31, uint(int(x) >> 5), x << n | x >> (-n & uint(31)), (x & y) | (~x & a[i].w));
}
