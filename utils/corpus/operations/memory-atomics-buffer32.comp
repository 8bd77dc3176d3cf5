#version 460
// Every 32-bit integer atomic on a buffer, with its result and without.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint u[64]; int s[64]; uint sums[64]; uint quiet[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = i * 5 + 1;
  uint sum = atomicAdd(u[i], x) + atomicMin(u[i], x + 3) + atomicMax(u[i], x + 9);
  sum += atomicAnd(u[i], ~x) + atomicOr(u[i], x << 4) + atomicXor(u[i], x);
  sum += atomicExchange(u[i], x) + atomicCompSwap(u[i], x, sum);
  sum += uint(atomicMin(s[i], int(-x)) + atomicMax(s[i], int(x)));
  sums[i] = sum;
  atomicAdd(quiet[i], x);
  atomicMin(quiet[i + 64], x);
  atomicMax(quiet[i + 128], x);
  atomicAnd(quiet[i + 192], x);
  atomicOr(quiet[i + 256], x);
  atomicXor(quiet[i + 320], x);
  atomicExchange(quiet[i + 384], x);
  atomicCompSwap(quiet[i + 448], x, x + 1);
}
