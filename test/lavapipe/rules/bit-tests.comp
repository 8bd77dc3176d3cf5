// Tests of single bits.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][8]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][8]; };

uint column = 0;
void put(bool value) { r[gl_LocalInvocationIndex][column++] = uint(value); }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put((x & 4u) == 0u);               // bitz
  put((x & 0x4000u) != 0u);          // bitnz
  put((y & 8u) == 8u);               // ieq-own-bit
  put((y & 64u) != 64u);             // ine-own-bit
  put((z >> (x & 31u) & 1u) == 0u);  // bitz-of-field
  put((z >> (y & 31u) & 1u) != 0u);  // bitnz-of-field
  put((w & 1u << (x & 31u)) == 0u);  // bitz-of-mask
  put((w & 1u << (y & 31u)) != 0u);  // bitnz-of-mask
}
