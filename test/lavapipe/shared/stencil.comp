// Nine neighbours share one offset, and go in pairs.
// IN a @0 u32[100] = random
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

shared uint tile[100];

void main() {
  uint i = gl_LocalInvocationIndex;
  for (uint k = i; k < 100; k += 64) tile[k] = a[k];
  barrier();
  int x = int(gl_LocalInvocationID.x) + 1, y = int(gl_LocalInvocationID.y) + 1;
  uint sum = 0;
  for (int dy = 1; dy >= -1; --dy)
    for (int dx = -1; dx <= 1; ++dx) sum = sum * 31 + tile[(y + dy) * 10 + x + dx];
  r[i] = sum;
}
