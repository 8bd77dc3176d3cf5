// Atomics through a buffer's address.
// IN a @0 u32[64] = any
// OUT r @1 u32[64][2]
// INOUT counters u32[68] = index
// PUSH u64 = address(counters)
#version 460
#extension GL_EXT_buffer_reference2 : require
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) writeonly buffer Rs { uvec2 r[]; };

layout(buffer_reference) buffer Counters { uint sum; int least; uint bits, unused, own[]; };
layout(push_constant) uniform Push { Counters counters; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  atomicAdd(counters.sum, a[i]);
  atomicMin(counters.least, int(a[i]));
  atomicXor(counters.bits, a[i]);
  r[i] = uvec2(atomicCompSwap(counters.own[i], i + 4 + i % 2, a[i]), atomicExchange(counters.own[i], ~i));
}
