// Components of vectors at indices that vary, and stores through swizzles.
// IN a @0 i32[64][4] = -99..99
// IN at @1 u32[64][2] = 0..3
// OUT r @2 i32[64][3][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { ivec4 a[]; };
layout(binding = 1) readonly buffer At { uvec2 at[]; };
layout(binding = 2) writeonly buffer Rs { ivec4 r[][3]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  ivec4 v = a[i];
  bvec4 flags = lessThan(v, ivec4(0));
  v[at[i].x] = v[at[i].y] * 2;
  v.wy = v.xz;
  flags[at[i].y] = !flags[at[i].x];
  r[i] = ivec4[](v, ivec4(flags), ivec4((v + 1)[at[i].x], v.zyx[at[i].y % 3], a[i][at[i].x], 0));
}
