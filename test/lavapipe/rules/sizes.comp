// Conversions between sizes.
// IN a @0 u32[64][4] = 0|1|0xffffffff|0..12|any|any
// OUT r @1 u32[64][13]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][13]; };

uint column = 0;
void put(uint value) { r[gl_LocalInvocationIndex][column++] = value; }

void main() {
  uvec4 v = a[gl_LocalInvocationIndex];
  uint x = v.x, y = v.y, z = v.z, w = v.w;
  put(uint(int16_t(int(x))));                          // i2i-narrows
  put(uint(uint64_t(x)));                              // u2u-undone
  put(uint(int(int64_t(int(y)))));                     // i2i-undone
  put(uint(uint16_t(uint8_t(z))));                     // u2u-twice
  put(int(int16_t(int8_t(w))));                        // i2i-twice
  put(uint(uint16_t(y)));                              // u2u-and-back
  put(uint(uint16_t(x < y)));                          // u2u-of-b2i
  put(unpack32(pack64(uvec2(x, y))).x);                // unpack-64-x
  put(unpack32(pack64(uvec2(z, w))).y);                // unpack-64-y
  put(unpack16(pack32(u16vec2(x, y))).x);              // unpack-32-x
  put(unpack16(pack32(u16vec2(z, w))).y);              // unpack-32-y
  put(uint(pack64(unpack32(uint64_t(x) * y)) >> 20));  // pack-64-again
  put(pack32(unpack16(z)));                            // pack-32-again
}
