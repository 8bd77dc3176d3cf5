// A short array, read and written at indices that vary.
// IN a @0 u32[64][4] = 0..3
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[][4]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint v[4] = uint[](10, 20, 30, i);
  v[a[i].x] = v[a[i].y] + 1;
  v[a[i].z] *= 2;
  if (a[i].w > 1) v[a[i].w - 2] = v[3];
  r[i] = v;
}
