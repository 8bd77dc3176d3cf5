// Quotients and remainders of 16-bit integers, with divisors that vary.
// IN a @0 i16[64][2] = any
// OUT r @1 i16[64][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i16vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { int16_t r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int16_t x = a[i].x, y = a[i].y == int16_t(0) ? int16_t(3) : a[i].y;
  int16_t s = y == int16_t(-1) ? int16_t(-7) : y;  // The least integer over -1 is undefined.
  r[i] = int16_t[](int16_t(uint16_t(x) / uint16_t(y)), int16_t(uint16_t(x) % uint16_t(y)), x / s,
      (x & ~(int16_t(1) << 15)) % max(s, int16_t(5)));
}
