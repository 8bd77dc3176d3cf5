// Atomics on 64-bit words of shared memory, from several waves.
// IN a @0 i64[96] = any
// OUT r @1 i64[96][7]
#version 460
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 96) in;
layout(binding = 0) readonly buffer As { int64_t a[]; };
layout(binding = 1) writeonly buffer Rs { int64_t r[][7]; };

shared int64_t sum, least, most, parity, own[96];

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i == 0) sum = least = most = parity = 0;
  own[i] = int64_t(i);
  barrier();
  int64_t x = a[i];
  atomicAdd(sum, x);
  atomicMin(least, x / 3);
  atomicMax(most, x / 3);
  atomicXor(parity, x);
  int64_t old = atomicCompSwap(own[i], int64_t(i & ~1u), x), swapped = atomicExchange(own[i], int64_t(7));
  barrier();
  r[i] = int64_t[](sum, least, most, parity, old, swapped, own[95 - i]);
}
