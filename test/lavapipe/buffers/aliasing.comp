// A store that may hit the same word stands between loads, and a load between stores.
// IN at @0 u32[64][2] = 0..3
// INOUT r @1 u32[64][4] = index
// OUT seen @2 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer At { uvec2 at[]; };
layout(binding = 1) buffer Rs { uint r[][4]; };
layout(binding = 2) writeonly buffer Seen { uvec4 seen[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint first = r[i][0];
  r[i][at[i].x] = 500;
  uint second = r[i][1], again = r[i][0];
  r[i][2] = 600;
  uint between = r[i][at[i].y];
  r[i][3] = 700;
  seen[i] = uvec4(first, second, again, between);
}
