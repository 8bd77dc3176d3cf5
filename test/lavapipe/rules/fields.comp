// Fields of bits.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][12]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][12]; };

uint column = 0;
void put(uint value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(x >> 8 & 0xffu);                        // extract-u8
  put(y >> 24);                               // extract-top-u8
  put(y >> 16);                               // extract-top-u16
  put(z & 0xffu);                             // extract-low-u8
  put(z & 0xffffu);                           // extract-low-u16
  put(w >> 3 & 0x3fu);                        // ubfe
  put((x & 0xfe0u) >> 5);                     // ubfe-masked-first
  put(y << 4 >> 20);                          // ubfe-of-shifts
  put((1u << (x & 31u)) - 1u);                // bfm
  put(z & (1u << (w & 31u)) - 1u);            // ubfe-of-width
  put((x & y) | (~x & z));                    // bitfield-select
  put((z & 0xff00ff0u) | (w & ~0xff00ff0u));  // bitfield-select-constant
}
