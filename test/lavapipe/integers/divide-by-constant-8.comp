// Constant divisors of 8 bits: one, powers of two, odd, even and negative ones.
// IN a @0 u8[64] = any
// OUT r @1 u8[64][9]
// OUT s @2 i8[64][9]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint8_t a[]; };
layout(binding = 1) writeonly buffer Rs { uint8_t r[][9]; };
layout(binding = 2) writeonly buffer Ss { int8_t s[][9]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint8_t u = a[i];
  int8_t x = int8_t(u), natural = int8_t(u >> 1);
  r[i] = uint8_t[](u / uint8_t(1), u / uint8_t(3), u / uint8_t(7), u / uint8_t(14), u / uint8_t(16), u / uint8_t(-3),
      u % uint8_t(10), u % uint8_t(32), u % uint8_t(127));
  s[i] = int8_t[](x / int8_t(2), x / int8_t(3), x / int8_t(7), x / int8_t(-5), x / int8_t(-8), x / int8_t(100),
      natural % int8_t(6), x % int8_t(8), x % int8_t(-4));
}
