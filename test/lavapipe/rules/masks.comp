// Constant masks, and the bits that are known to be zero.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][11]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][11]; };

uint column = 0;
void put(uint value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put((x << 4) & 15u);             // iand-clears-all
  put((x << 4) & 31u);
  put((y >> 24) & 255u);           // iand-clears-none
  put((y >> 23) & 255u);
  put(z & 0xff0u & 0x3fcu);        // iand-constants
  put(z | 0xf0u | 0x3cu);          // ior-constants
  put(z ^ 0xf0u ^ 0x3cu);          // ixor-constants
  put((x << 16 | w) & 0x7fffu);    // iand-clears-term
  put((z << 16 | w >> 16) >> 18);  // ushr-clears-term
  put((w & 0xffu) >> 8);           // ushr-clears-all
  put((w & 0x1ffu) >> 8);
}
