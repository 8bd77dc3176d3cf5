// Counters that wrap, are narrow or wide, or are floats, or change before the test.
// IN a @0 u32[64] = random
// OUT r @1 u32[64][6]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][6]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i], wrapped = 0, narrow = 0, wide = 0, real = 0, early = 0, n = 0;
  for (uint k = 3; k < 4; k--) wrapped = wrapped * 5 + x + k;
  for (uint8_t k = uint8_t(250); k != uint8_t(2); k++) narrow = narrow * 3 + (x ^ k);
  for (int64_t k = 0xfffffffeL; k < 0x100000002L; k++) wide += x >> uint(k >> 32);
  for (float t = 0.0; t <= 1.0; t += 0.25) real += x & uint(t * 100.0);
  while (++n < 4) early += x * n;
  r[i] = uint[](wrapped, narrow, wide, real, early, n);
}
