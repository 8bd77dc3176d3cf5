// Products, quotients and remainders of 64-bit values that are only extended dwords.
// IN a @0 i32[64][2] = any
// OUT r @1 i64[64][7]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uint64_t r[][7]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int x = a[i].x, y = a[i].y == 0 ? 5 : a[i].y;
  int64_t sx = x, sy = y;
  uint64_t ux = uint(x), uy = uint(y);
  r[i] = uint64_t[](sx * sy, ux * uy, ux * sy, sx * -1000l, ux / uy, ux % uy, sx / sy);
}
