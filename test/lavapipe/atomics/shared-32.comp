// Atomics on 32-bit words of shared memory, from several waves.
// IN a @0 i32[96] = any
// OUT r @1 i32[96][7]
#version 460
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 96) in;
layout(binding = 0) readonly buffer As { int a[]; };
layout(binding = 1) writeonly buffer Rs { int r[][7]; };

shared int sum, least, most, parity, own[96];

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i == 0) sum = least = most = parity = 0;
  own[i] = int(i);
  barrier();
  int x = a[i];
  atomicAdd(sum, x);
  atomicMin(least, x / 3);
  atomicMax(most, x / 3);
  atomicXor(parity, x);
  int old = atomicCompSwap(own[i], int(i & ~1u), x), swapped = atomicExchange(own[i], int(7));
  barrier();
  r[i] = int[](sum, least, most, parity, old, swapped, own[95 - i]);
}
