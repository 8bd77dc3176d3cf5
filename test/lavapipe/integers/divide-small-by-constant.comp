// A bound on the dividend shortens the multiplier, and rules out a sign.
// IN a @0 u32[64] = any
// OUT r @1 u32[64][8]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][8]; };

void main() {
  uint i = gl_LocalInvocationID.x;
  uint x = a[i];
  r[i] = uint[](i / 18, i % 18, i / 33, (x & 0xffff) / 7, (x >> 1) / 7, int(x >> 20) / 10, int(x >> 20) / -10,
      int(x >> 1) % 1000);
}
