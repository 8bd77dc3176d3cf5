// Integers of 8 bits widen with or without their sign, and narrow by losing bits.
// IN a @0 i8[64] = any
// OUT r @1 i64[64][11]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { int8_t a[]; };
layout(binding = 1) writeonly buffer Rs { int64_t r[][11]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int8_t x = a[i];
  uint8_t u = uint8_t(x);
  r[i] = int64_t[](int8_t(x), int16_t(x), int(x), x, uint8_t(u), uint16_t(u), uint(u), int64_t(uint64_t(u)),
      uint16_t(x), int(int8_t(u)) + 1, int64_t(x != int8_t(0)));
}
