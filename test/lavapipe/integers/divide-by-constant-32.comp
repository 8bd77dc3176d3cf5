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
  r[i] = uint[](u / uint(1), u / uint(3), u / uint(7), u / uint(14), u / uint(16), u / uint(-3), u % uint(10),
      u % uint(32), u % uint(127));
  s[i] = int[](x / int(2), x / int(3), x / int(7), x / int(-5), x / int(-8), x / int(100), natural % int(6), x % int(8), x % int(-4));
}
