// Shifts without a sign.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][14]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][14]; };

uint column = 0;
void put(uint value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(x << 0);             // ishl-by-zero
  put(y >> 0);             // ushr-by-zero
  put(0u << (x & 7u));     // ishl-of-zero
  put(x << (y & 31u));     // ishl-masked-count
  put(x >> (z & 31u));     // ushr-masked-count
  put(x >> (z & 15u));
  put(y << 3 << 4);        // ishl-twice
  put(y >> 3 >> 4);        // ushr-twice
  put(z << 20 << 20);
  put(w >> 5 << 5);        // ishl-back
  put(w << 6 >> 6);        // ushr-back
  put(x << 7 | x >> 25);   // shfr
  put(y << 9 | z >> 23);   // shfr
  put(w << 16 | w >> 16);  // shfr-halves
}
