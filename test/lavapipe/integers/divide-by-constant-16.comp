// Constant divisors of 16 bits: one, powers of two, odd, even and negative ones.
// IN a @0 u16[64] = any
// OUT r @1 u16[64][9]
// OUT s @2 i16[64][9]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint16_t a[]; };
layout(binding = 1) writeonly buffer Rs { uint16_t r[][9]; };
layout(binding = 2) writeonly buffer Ss { int16_t s[][9]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint16_t u = a[i];
  int16_t x = int16_t(u), natural = int16_t(u >> 1);
  r[i] = uint16_t[](u / uint16_t(1), u / uint16_t(3), u / uint16_t(7), u / uint16_t(14), u / uint16_t(16),
      u / uint16_t(-3), u % uint16_t(10), u % uint16_t(32), u % uint16_t(127));
  s[i] = int16_t[](x / int16_t(2), x / int16_t(3), x / int16_t(7), x / int16_t(-5), x / int16_t(-8), x / int16_t(100),
      natural % int16_t(6), x % int16_t(8), x % int16_t(-4));
}
