// Coherent, volatile and restrict buffers, read again after a barrier.
// INOUT ring @0 u32[64] = random
// INOUT flags @1 u32[64] = 0..9
// OUT r @2 u32[64]
#version 460
layout(local_size_x = 64) in;

layout(binding = 0) coherent buffer Ring { uint ring[]; };
layout(binding = 1) volatile buffer Flags { uint flags[]; };
layout(binding = 2) restrict writeonly buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint before = ring[5];
  barrier();
  ring[i] += flags[i]++;
  memoryBarrierBuffer();
  barrier();
  r[i] = ring[(i + 37) % 64] + flags[i] + (ring[5] - before);
}
