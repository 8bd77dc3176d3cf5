#version 460
// Every 32-bit integer atomic on LDS, with its result and without.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint sums[]; };
shared uint u[64], quiet[512];
shared int s[64];
void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = i * 5 + 1;
  u[i] = sums[i];
  s[i] = int(i) - 20;
  for (uint k = 0; k < 8; k++) quiet[i + 64 * k] = x + k;
  barrier();
  uint sum = atomicAdd(u[i], x) + atomicMin(u[i], x + 3) + atomicMax(u[i], x + 9);
  sum += atomicAnd(u[i], ~x) + atomicOr(u[i], x << 4) + atomicXor(u[i], x);
  sum += atomicExchange(u[i], x) + atomicCompSwap(u[i], x, sum);
  sum += uint(atomicMin(s[i], int(-x)) + atomicMax(s[i], int(x)));
  atomicAdd(quiet[i], x);
  atomicMin(quiet[i + 64], x);
  atomicMax(quiet[i + 128], x);
  atomicAnd(quiet[i + 192], x);
  atomicOr(quiet[i + 256], x);
  atomicXor(quiet[i + 320], x);
  atomicExchange(quiet[i + 384], x);
  atomicCompSwap(quiet[i + 448], x, x + 1);
  barrier();
  for (uint k = 0; k < 8; k++) sum += quiet[(i ^ 1) + 64 * k];
  sums[i] = sum + u[i ^ 1] + uint(s[i ^ 1]);
}
