// An array that starts as a constant, and is then changed in some lanes.
// IN a @0 u32[64][2] = 0..11
// OUT r @1 u32[64][2]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec2 a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint days[12] = uint[](31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31);
  uint before = days[a[i].x];
  if (i % 4 == 0) days[1] = 29;
  uint total = 0;
  for (uint k = 0; k <= a[i].y; k++) total += days[k];
  r[i] = uvec2(before, total);
}
