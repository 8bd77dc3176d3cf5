// Sums, products, signs and bounds of 64-bit integers, which wrap.
// IN a @0 i64[64][4] = any
// OUT r @1 i64[64][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i64vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int64_t r[][15]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int64_t x = a[i].x, y = a[i].y, z = a[i].z;
  uint64_t u = uint64_t(x), v = uint64_t(y), w = uint64_t(z);
  r[i] = int64_t[](x + y, x - y, x * y, x * y + z, -x, abs(x), sign(x), min(x, y), max(x, y), int64_t(min(u, v)),
      int64_t(max(u, v)), clamp(x, min(y, z), max(y, z)), int64_t(clamp(u, min(v, w), max(v, w))), x * int64_t(12),
      x - int64_t(100));
}
