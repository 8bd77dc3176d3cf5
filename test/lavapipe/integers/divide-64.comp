// Quotients and remainders of 64-bit integers, with divisors that vary.
// IN a @0 i64[64][2] = any
// OUT r @1 i64[64][4]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i64vec2 a[]; };
layout(binding = 1) writeonly buffer Rs { int64_t r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int64_t x = a[i].x, y = a[i].y == int64_t(0) ? int64_t(3) : a[i].y;
  int64_t s = y == int64_t(-1) ? int64_t(-7) : y;  // The least integer over -1 is undefined.
  r[i] = int64_t[](int64_t(uint64_t(x) / uint64_t(y)), int64_t(uint64_t(x) % uint64_t(y)), x / s,
      (x & ~(int64_t(1) << 63)) % max(s, int64_t(5)));
}
