// Extended dwords keep their order, and convert to floats as they are.
// IN a @0 i32[64][2] = any
// OUT r @1 u32[64][6]
// OUT f @2 f64[64][2]
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec2 a[]; };
layout(binding = 1) writeonly buffer Rs { bool r[][6]; };
layout(binding = 2) writeonly buffer Fs { dvec2 f[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  int64_t sx = a[i].x, sy = a[i].y;
  uint64_t ux = uint(a[i].x), uy = uint(a[i].y);
  r[i] = bool[](sx < sy, ux >= uy, int64_t(ux) < int64_t(uy), uint64_t(sx) < uint64_t(sy), ux == sy, ux < 0x90000000ul);
  f[i] = dvec2(sx, uy);
}
