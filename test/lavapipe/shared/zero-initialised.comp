// Shared memory that is declared to start as zeros.
// IN a @0 u32[48] = 0..99
// OUT r @1 u32[48][2]
#version 460
#extension GL_EXT_null_initializer : require
layout(local_size_x = 48) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

shared uint counts[100] = {};
shared uint total = {};

void main() {
  uint i = gl_GlobalInvocationID.x;
  atomicAdd(counts[a[i]], 1);
  atomicAdd(total, a[i]);
  barrier();
  r[i] = uvec2(counts[i] + 16 * counts[99 - i], total);
}
