#version 460
// Every 64-bit integer atomic on a buffer, with its result and without.
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint64_t u[64]; int64_t s[64]; uint64_t sums[64]; uint64_t quiet[]; };
void main() {
  uint i = gl_LocalInvocationIndex;
  uint64_t x = uint64_t(i * 5 + 1) << 29;
  uint64_t sum = atomicAdd(u[i], x) + atomicMin(u[i], x + 3) + atomicMax(u[i], x + 9);
  sum += atomicAnd(u[i], ~x) + atomicOr(u[i], x << 4) + atomicXor(u[i], x);
  sum += atomicExchange(u[i], x) + atomicCompSwap(u[i], x, sum);
  sum += uint64_t(atomicMin(s[i], int64_t(-x)) + atomicMax(s[i], int64_t(x)));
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
