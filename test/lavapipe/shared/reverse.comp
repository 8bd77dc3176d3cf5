// Waves trade values through shared memory.
// IN a @0 u32[160] = random
// OUT r @1 u32[160]
#version 460
layout(local_size_x = 160) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uint r[]; };

shared uint tile[160];

void main() {
  uint i = gl_GlobalInvocationID.x;
  tile[i] = a[i];
  barrier();
  uint theirs = tile[159 - i];
  barrier();
  tile[i] = theirs + i;
  barrier();
  r[i] = tile[(i + 70) % 160] ^ tile[3];
}
