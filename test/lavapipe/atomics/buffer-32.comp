// All lanes change the same 32-bit words, in ways whose order does not matter.
// GROUPS 2
// IN a @0 u32[96] = any
// INOUT r @1 u32[6] = 5, -1, 0, -1, 0, 0
// INOUT s @2 i32[2] = 0
#version 460
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 48) in;
layout(binding = 0) readonly buffer As { uint a[]; };
layout(binding = 1) buffer Rs { uint r[]; };
layout(binding = 2) buffer Ss { int s[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint x = a[i];
  atomicAdd(r[0], x);
  atomicMin(r[1], x | 64);
  atomicMax(r[2], x >> 1);
  atomicAnd(r[3], ~(uint(1) << (x & 22)));
  atomicOr(r[4], uint(1) << (x & 29));
  atomicXor(r[5], x);
  atomicMin(s[0], int(x) / 2);
  atomicMax(s[1], int(x) / 2);
}
