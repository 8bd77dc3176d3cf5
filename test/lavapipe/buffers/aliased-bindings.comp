// Two blocks of different types at one binding see each other's stores.
// INOUT data @0 u32[64][2] = random
// OUT r @1 u32[64][2]
#version 460
layout(local_size_x = 64) in;

layout(binding = 0) buffer Words { uint words[]; };
layout(binding = 0) buffer Pairs { uvec2 pairs[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint before = words[2 * i];
  pairs[i] = pairs[i].yx + 1;
  memoryBarrierBuffer();
  r[i] = uvec2(before, words[2 * i]);
}
