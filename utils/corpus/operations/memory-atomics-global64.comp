#version 460
// Every 64-bit integer atomic through a pointer, with its result and without.
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Data { uint64_t u[64]; int64_t s[64]; uint64_t sums[64]; uint64_t quiet[]; };
layout(push_constant) uniform Root { Data p; };
void main() {
  uint i = gl_LocalInvocationIndex;
  uint64_t x = uint64_t(i * 5 + 1) << 29;
  uint64_t sum = atomicAdd(p.u[i], x) + atomicMin(p.u[i], x + 3) + atomicMax(p.u[i], x + 9);
  sum += atomicAnd(p.u[i], ~x) + atomicOr(p.u[i], x << 4) + atomicXor(p.u[i], x);
  sum += atomicExchange(p.u[i], x) + atomicCompSwap(p.u[i], x, sum);
  sum += uint64_t(atomicMin(p.s[i], int64_t(-x)) + atomicMax(p.s[i], int64_t(x)));
  p.sums[i] = sum;
  atomicAdd(p.quiet[i], x);
  atomicMin(p.quiet[i + 64], x);
  atomicMax(p.quiet[i + 128], x);
  atomicAnd(p.quiet[i + 192], x);
  atomicOr(p.quiet[i + 256], x);
  atomicXor(p.quiet[i + 320], x);
  atomicExchange(p.quiet[i + 384], x);
  atomicCompSwap(p.quiet[i + 448], x, x + 1);
}
