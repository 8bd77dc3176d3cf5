#version 460
// Every 32-bit integer atomic through a pointer, with its result and without.
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 64) in;
layout(buffer_reference) buffer Data { uint u[64]; int s[64]; uint sums[64]; uint quiet[]; };
layout(push_constant) uniform Root { Data p; };
void main() {
  uint i = gl_LocalInvocationIndex;
  uint x = i * 5 + 1;
  uint sum = atomicAdd(p.u[i], x) + atomicMin(p.u[i], x + 3) + atomicMax(p.u[i], x + 9);
  sum += atomicAnd(p.u[i], ~x) + atomicOr(p.u[i], x << 4) + atomicXor(p.u[i], x);
  sum += atomicExchange(p.u[i], x) + atomicCompSwap(p.u[i], x, sum);
  sum += uint(atomicMin(p.s[i], int(-x)) + atomicMax(p.s[i], int(x)));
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
