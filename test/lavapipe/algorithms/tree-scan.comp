// A prefix sum that sweeps up a tree and down again.
// IN a @0 u32[64] = 0..1000
// OUT r @1 u32[64]
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

shared uint sums[64];

void main() {
  uint i = gl_GlobalInvocationID.x;
  sums[i] = a[i];
  for (uint gap = 1; gap < 64; gap *= 2) {
    barrier();
    if ((i + 1) % (2 * gap) == 0) sums[i] += sums[i - gap];
  }
  for (uint gap = 16; gap > 0; gap /= 2) {
    barrier();
    if ((i + 1) % (2 * gap) == 0 && i + gap < 64) sums[i + gap] += sums[i];
  }
  barrier();
  r[i] = sums[i];
}
