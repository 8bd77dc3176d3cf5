// Conversions between integers and floats.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][9]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][9]; };

uint column = 0;
void put(uint value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(uint(float(x < y)));                                    // f2u-of-b2f
  put(int(float(z < w)));                                     // f2i-of-b2f
  put(uint(trunc(float(x & 0xffu) * 0.25)));                  // f2u-truncated
  put(int(trunc(float(y & 0xffu) * -0.25)));                  // f2i-truncated
  put(uint(floor(float(z & 0xffu) * 0.25)));                  // f2u-floored
  put(uint(float(x >> 8)));                                   // f2u-undone
  put(int(float(int(y >> 8))));                               // f2i-undone
  put(floatBitsToUint(float(double(float(w)))));              // f2f-undone
  put(floatBitsToUint(unpackHalf2x16((x & 0x3fffffffu | 0x04000000u) >> 16).x));  // unpack-half-shifted
}
