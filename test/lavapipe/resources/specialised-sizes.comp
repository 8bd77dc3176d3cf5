// The workgroup, a shared array, a local array and a loop take their sizes from constants.
// IN a @0 u32[24] = random
// OUT r @1 u32[24]
// SPEC 0 u32 = 24
// SPEC 1 i32 = 5
#version 460
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int taps = 2;
shared uint tile[gl_WorkGroupSize.x * 2];

void main() {
  uint i = gl_GlobalInvocationID.x;
  tile[i] = a[i];
  tile[i + gl_WorkGroupSize.x] = ~a[i];
  barrier();
  uint window[taps + 1];
  for (int k = 0; k <= taps; k++) window[k] = tile[i + k];
  r[i] = window[a[i] % (taps + 1)];
}
