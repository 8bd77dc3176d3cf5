// Quotients and remainders of 8-bit integers, with divisors that vary.
// IN a @0 i8[64][2] = any
// OUT r @1 i8[64][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i8vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { int8_t r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int8_t x = a[i].x, y = a[i].y == int8_t(0) ? int8_t(3) : a[i].y;
  int8_t s = y == int8_t(-1) ? int8_t(-7) : y;  // The least integer over -1 is undefined.
  r[i] = int8_t[](int8_t(uint8_t(x) / uint8_t(y)), int8_t(uint8_t(x) % uint8_t(y)), x / s,
      (x & ~(int8_t(1) << 7)) % max(s, int8_t(5)));
}
