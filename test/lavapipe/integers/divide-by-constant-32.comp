// Constant divisors of 32 bits: one, powers of two, odd, even and negative ones.
// IN a @0 u32[64] = any
// OUT r @1 u32[64][9]
// OUT s @2 i32[64][9]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][9]; };
layout(binding = 2) writeonly buffer Ss { int s[][9]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint u = a[i];
  int x = int(u), natural = int(u >> 1);
  r[i] = uint[](u / 1u, u / 3u, u / 7u, u / 14u, u / 16u, u / uint(-3), u % 10u,
      u % 32u, u % 127u);
  s[i] = int[](x / 2, x / 3, x / 7, x / -5, x / -8, x / 100, natural % 6, x % 8, x % -4);
}
