// Shared memory up to the 32 KiB that every chip has, at offsets both near and far.
// IN a @0 u32[64][4] = random
// OUT r @1 u32[64][4]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uvec4 a[]; };
layout(binding = 1) writeonly buffer Rs { uvec4 r[]; };

shared uvec4 low[1024];
shared uint high[4096];

void main() {
  uint i = gl_GlobalInvocationID.x;
  low[i * 16 + 15] = a[i];
  high[i * 64] = a[i].x;
  high[i * 64 + 1] = a[i].y;
  high[i * 64 + 63] = a[i].z;
  barrier();
  uint k = 63 - i;
  r[i] = low[k * 16 + 15] + uvec4(high[k * 64], high[k * 64 + 1], high[k * 64 + 63], high[4095]);
}
