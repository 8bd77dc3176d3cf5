// The schedule and first 24 rounds of SHA-1, with a ring of sixteen words.
// IN a @0 u32[16][16] = random
// OUT r @1 u32[16][5]
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uint a[][16]; };
layout(binding = 1) writeonly buffer Rs { uint r[][5]; };

uint rotate(uint x, int n) { return x << n | x >> 32 - n; }

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint w[16] = a[i], p = 0x67452301, q = 0xefcdab89, s = 0x98badcfe, t = 0x10325476, u = 0xc3d2e1f0;
  for (int k = 0; k < 24; k++) {
    if (k >= 16) w[k & 15] = rotate(w[k - 3 & 15] ^ w[k - 8 & 15] ^ w[k - 14 & 15] ^ w[k & 15], 1);
    uint mixed = k < 20 ? (q & s | ~q & t) + 0x5a827999 : (q ^ s ^ t) + 0x6ed9eba1;
    uint next = rotate(p, 5) + mixed + u + w[k & 15];
    u = t; t = s; s = rotate(q, 30); q = p; p = next;
  }
  r[i] = uint[](p, q, s, t, u);
}
