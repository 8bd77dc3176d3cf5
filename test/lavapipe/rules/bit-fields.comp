// The built-in functions for fields, up to the width of 32 bits that the hardware lacks.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][7]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][7]; };

uint column = 0;
void put(uint value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(bitfieldExtract(x, 4, 9));                          // ubfe-constant
  put(bitfieldExtract(x, int(y & 15u), int(z & 15u)));    // ubitfield-extract
  put(bitfieldExtract(x, 0, 32 - int(z & 1u)));
  put(bitfieldExtract(x, 32, 0));
  put(bitfieldInsert(x, y, int(z & 15u), int(w & 15u)));  // bitfield-insert
  put(bitfieldInsert(x, y, 0, 32 - int(z & 1u)));
  put(bitfieldInsert(x, y, 5, 7));
}
