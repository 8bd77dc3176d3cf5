// Shifts with a sign, and the fields that they cut out.
// IN a @0 i32[64][4] = 0|1|-1|-8..12|-8..12|any
// OUT r @1 i32[64][11]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][11]; };

uint column = 0;
void put(int value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  ivec4 v = a[gl_LocalInvocationIndex];
  int x = v.x, y = v.y, z = v.z, w = v.w;
  put(x >> 0);                               // ishr-by-zero
  put(x >> (y & 31));                        // ishr-masked-count
  put(y >> 3 >> 4);                          // ishr-twice
  put(y >> 20 >> 20);
  put((z & 0x7fffff00) >> (w & 15));         // ishr-natural
  put(w >> 31 & 1);                          // iand-sign-bit
  put(x << 5 >> 20);                         // ibfe-of-shifts
  put(z << 16 >> 24);                        // extract-i8
  put(w << 16 >> 16);                        // extract-i16
  put(bitfieldExtract(x, y & 15, z & 15));   // ibitfield-extract
  put(bitfieldExtract(x, 0, 32 - (z & 1)));
}
