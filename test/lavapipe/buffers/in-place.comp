// Loads pass the stores of their neighbours, but not a store to their own place.
// INOUT r @0 u32[64][6] = random
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) buffer Rs { uint r[]; };

void main() {
  uint i = gl_GlobalInvocationID.x * 6;
  r[i] += 1;
  r[i + 1] *= 3;
  r[i + 3] = r[i + 2] ^ 5;
  r[i + 4] += r[i + 3];
  r[i + 2] = r[i + 5];
  r[i] -= r[i + 4];
}
