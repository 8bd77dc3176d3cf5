// Workgroups count bytes in shared memory, and add their counts to a buffer.
// GROUPS 3
// IN a @0 u32[96] = random
// INOUT bins @1 u32[16] = 0
#version 460
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) buffer Bins { uint bins[]; };

shared uint counts[16];

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint local = gl_LocalInvocationIndex;
  if (local < 16) counts[local] = 0;
  barrier();
  for (int k = 0; k < 4; k++) atomicAdd(counts[bitfieldExtract(a[i], 8 * k, 8) / 16], 1);
  barrier();
  if (local < 16) atomicAdd(bins[local], counts[local]);
}
