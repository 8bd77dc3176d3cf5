// Loops with constant counts: up, down, in steps, of one turn and of none.
// IN a @0 u32[64] = random
// OUT r @1 u32[64][7]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i], up = 0, down = 0, stepped = 0, doubled = 0, once = 0, never = 7, last;
  for (int k = 0; k < 5; k++) up = up * 31 + (x >> k);
  for (int k = 6; k >= 0; k--) down = down * 3 ^ x + k;
  for (last = 2; last <= 17; last += 5) stepped += x % last;
  for (uint k = 1; k != 64; k <<= 1) doubled += x & k;
  for (int k = 3; k < 4; k++) once += x * k;
  for (int k = 4; k < 4; k++) never += x;
  r[i] = uint[](up, down, stepped, last, doubled, once, never);
}
