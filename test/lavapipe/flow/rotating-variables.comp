// Variables that trade places on each turn, so that their phis form cycles.
// IN a @0 u32[64][4] = 0..9
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint p = a[i].x, q = a[i].y, s = a[i].z, before = 0;
  for (uint k = 0; k < a[i].w; k++) {
    before = p;
    p = q;
    q = s;
    s = before;
  }
  for (int k = 0; k < 3; k++) {
    uint held = p;
    p = q;
    q = held;
  }
  r[i] = uvec4(p, q, s, before);
}
