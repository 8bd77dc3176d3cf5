// All lanes change the same 64-bit words, in ways whose order does not matter.
// GROUPS 2
// IN a @0 u64[96] = any
// INOUT r @1 u64[6] = 5, -1, 0, -1, 0, 0
// INOUT s @2 i64[2] = 0
#version 460
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 48) in;
layout(binding = 0) readonly buffer As { uint64_t a[]; };
layout(binding = 1) buffer Rs { uint64_t r[]; };
layout(binding = 2) buffer Ss { int64_t s[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  uint64_t x = a[i];
  atomicAdd(r[0], x);
  atomicMin(r[1], x | 64);
  atomicMax(r[2], x >> 1);
  atomicAnd(r[3], ~(uint64_t(1) << (x & 22)));
  atomicOr(r[4], uint64_t(1) << (x & 29));
  atomicXor(r[5], x);
  atomicMin(s[0], int64_t(x) / 2);
  atomicMax(s[1], int64_t(x) / 2);
}
