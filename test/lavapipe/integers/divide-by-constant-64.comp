// Constant divisors of 64 bits: one, powers of two, odd, even and negative ones.
// IN a @0 u64[64] = any
// OUT r @1 u64[64][9]
// OUT s @2 i64[64][9]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint64_t a[]; };
layout(binding = 1) writeonly buffer Rs { uint64_t r[][9]; };
layout(binding = 2) writeonly buffer Ss { int64_t s[][9]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t u = a[i];
  int64_t x = int64_t(u), natural = int64_t(u >> 1);
  r[i] = uint64_t[](u / uint64_t(1), u / uint64_t(3), u / uint64_t(7), u / uint64_t(14), u / uint64_t(16),
      u / uint64_t(-3), u % uint64_t(10), u % uint64_t(32), u % uint64_t(127));
  s[i] = int64_t[](x / int64_t(2), x / int64_t(3), x / int64_t(7), x / int64_t(-5), x / int64_t(-8), x / int64_t(100),
      natural % int64_t(6), x % int64_t(8), x % int64_t(-4));
}
