// Accesses of neighbouring words, in any order and with gaps, which may be joined.
// IN a @0 u32[160] = random
// INOUT r @1 u32[160] = index
#version 460
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint at = i * 10;
  uint x = a[at + 2], y = a[at], z = a[at + 1], w = a[at + 4], v = a[at + 5];
  r[at + 1] = x;
  r[at] = y + z;
  r[at + 3] = w;
  r[at + 2] = v;
  r[at + 4] = a[0] + a[1] + a[2] + a[3] + a[4] + a[6];
  r[at + 1] = z;
  r[at + 7] = r[at + 8] + r[at + 9];
}
