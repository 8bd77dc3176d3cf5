// Lanes return from main at several depths, and the rest go on.
// IN a @0 u32[64] = 0..30
// INOUT r @1 u32[64][2] = 999
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) buffer Rs { uvec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i];
  if (x < 3) return;
  r[i].x = x;
  for (uint k = 2; k < 5; k++) {
    for (uint m = 1; m < x; m += k) {
      if (m * k == x) return;
      r[i].x += m;
    }
  }
  r[i].y = 1;
}
