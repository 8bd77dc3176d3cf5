// Sums, products, signs and bounds of 8-bit integers, which wrap.
// IN a @0 i8[64][4] = any
// OUT r @1 i8[64][15]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { i8vec4 a[]; };
layout(binding = 1) writeonly buffer Rs { int8_t r[][15]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int8_t x = a[i].x, y = a[i].y, z = a[i].z;
  uint8_t u = uint8_t(x), v = uint8_t(y), w = uint8_t(z);
  r[i] = int8_t[](x + y, x - y, x * y, x * y + z, -x, abs(x), sign(x), min(x, y), max(x, y), int8_t(min(u, v)),
      int8_t(max(u, v)), clamp(x, min(y, z), max(y, z)), int8_t(clamp(u, min(v, w), max(v, w))), x * int8_t(12),
      x - int8_t(100));
}
