// Stores and atomics in small ifs must not run for the other lanes.
// IN a @0 u32[64] = 0..9
// INOUT r @1 u32[64] = 1000
// INOUT count @2 u32[2] = 0
#version 460
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) buffer Rs { uint r[]; };
layout(binding = 2) buffer Count { uint count[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i];
  if (x < 3) r[i] = x;
  if (x == 5) atomicAdd(count[0], 1);
  else if (x > 7) r[i] += a[i / 2];
  if (x > 100) count[1] = 1;
}
