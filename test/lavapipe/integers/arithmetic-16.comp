// Sums, products, signs and bounds of 16-bit integers, which wrap.
// IN a @0 i16[64][4] = any
// OUT r @1 i16[64][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i16vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int16_t r[][15]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int16_t x = a[i].x, y = a[i].y, z = a[i].z;
  uint16_t u = uint16_t(x), v = uint16_t(y), w = uint16_t(z);
  r[i] = int16_t[](x + y, x - y, x * y, x * y + z, -x, abs(x), sign(x), min(x, y), max(x, y), int16_t(min(u, v)),
      int16_t(max(u, v)), clamp(x, min(y, z), max(y, z)), int16_t(clamp(u, min(v, w), max(v, w))), x * int16_t(12),
      x - int16_t(100));
}
